"""Many networks of one recipe, evaluated together by the loop's own forward pass."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from course_utils.activations import chained, sigmoid, softmax
from course_utils.network import Network
from course_utils.recipe import Recipe
from course_utils.training.backprop import Backprop, fixed_input_steps
from course_utils.training.engines import layout_for
from course_utils.training.engines import numpy as numpy_engine
from course_utils.training.losses import row_losses, steps_before_loss
from course_utils.training.steps import check_fits
from course_utils.validation import Array, as_rows


@dataclass(frozen=True, eq=False, repr=False)
class Networks:
    """Like a `Network`, with a first axis for the run. `networks[i]` is run i's `Network`."""

    recipe: Recipe
    flat_weights: Array  # (runs, weight_count)

    def __len__(self) -> int:
        return len(self.flat_weights)

    def __getitem__(self, run: int) -> Network:
        return self.recipe.network(self.recipe.split(self.flat_weights[run_number(run, len(self))]))

    def __repr__(self) -> str:
        return f"{len(self):,} networks like {self[0]!r}"

    @property
    def weights(self) -> list[Array]:
        """The kernels and biases in Keras's order, each with a first axis for the run."""
        return self.recipe.split(self.flat_weights)

    @property
    def kernels(self) -> list[Array]:
        """For each layer, an array shaped (runs, inputs, units)."""
        return [array for array in self.weights if array.ndim == 3]

    @property
    def biases(self) -> list[Array]:
        """For each layer, an array shaped (runs, units); zeros where the layer has no bias."""
        arrays = (array for array in self.weights if array.ndim == 2)
        return [
            next(arrays) if layer.use_bias else np.zeros((len(self), layer.units), np.float32)
            for layer in self.recipe.layers
        ]

    def values(self, X: Any) -> list[Array]:
        """The inputs, then what each layer gives, all shaped (runs, rows, units)."""
        inputs = as_inputs(self.recipe, as_rows(X, image_shape=self.recipe.input_shape))
        size = 8 * len(self) * len(inputs) * sum(self.recipe.sizes[1:])
        check_fits(size, f"{len(self):,} networks on {len(inputs):,} rows", "pass fewer rows")
        first, *others, last = self._forward(inputs)
        return [np.broadcast_to(first, (len(self), *inputs.shape)), *others, self._squashed(last)]

    def hidden(self, X: Any, layer: int = -1) -> Array:
        """What a hidden layer gives, shaped (runs, rows, units); the last one by default."""
        self[0].hidden(X, layer)  # for its checks
        return self.values(X)[1:-1][layer]

    def outputs(self, X: Any) -> Array:
        """The last layer's values, shaped (runs, rows, units), with logits made probabilities."""
        return self._probabilities(self.values(X)[-1])

    def predict(self, X: Any) -> Array:
        """The output for class 1, shaped (runs, rows)."""
        self[0].predict(X)  # for its checks
        return self.outputs(X)[..., -1]

    def measure(self, data: list[Array], keys: Any = None) -> tuple[Array, Array]:
        """The outputs, and each row's loss with the penalties, shaped (runs, rows).

        `data` holds the inputs, the targets and any row weights. `keys` switches Dropout on.
        """
        inputs, targets, *row_weights = data
        given = self._forward(inputs, keys)[-1]
        with np.errstate(all="ignore"):
            losses = row_losses(self.recipe, given, targets)
            if row_weights:
                losses *= row_weights[0][..., 0]
            for weight in self.recipe.weights:
                if weight.trainable and (weight.l1 or weight.l2):
                    size = np.abs(self.flat_weights[:, weight.span])
                    losses += (weight.l1 * size + weight.l2 * size**2).sum(axis=1, keepdims=True)
        return self._probabilities(self._squashed(given)), losses

    def _forward(self, inputs: Array, keys: Any = None) -> list[Array]:
        """Each layer's values, the last as the loss gets them."""
        layout = layout_for(self.recipe.sizes, inputs.shape[-2], len(self))

        def in_layout(values: Array) -> Array:
            return values.transpose(layout.axes)

        arrays = [
            layout.kernel(array) if array.ndim == 3 else in_layout(array[:, None]).copy()
            for array in self.weights
        ]
        rows = in_layout(inputs if inputs.ndim == 3 else inputs[None])
        keys = None if keys is None else in_layout(keys[:, None, None])
        backprop = Backprop(self.recipe, numpy_engine, layout)
        formulas = backprop.formulas(keys, inputs.shape[-2])
        with np.errstate(all="ignore"):  # diverged weights give NaN quietly
            trail = backprop.forward(self.recipe.by_layer(arrays), rows, formulas)
        return [stages[-1].transpose(layout.places) for stages in trail]

    def _squashed(self, given: Array) -> Array:
        left_to_loss = self.recipe.layers[-1].steps[len(steps_before_loss(self.recipe)[-1]) :]
        return chained(left_to_loss).function(given)

    def _probabilities(self, last: Array) -> Array:
        if not self.recipe.gives_logits:
            return last
        with np.errstate(all="ignore"):
            separate = last.shape[-1] == 1 or self.recipe.loss.is_binary
            return sigmoid(last) if separate else softmax(last)


def run_number(run: Any, runs: int) -> int:
    """The position of a run, counting from the end if it is negative."""
    if isinstance(run, bool) or not isinstance(run, Integral):
        raise TypeError(f"The run is {run!r}; use one whole number from 0 to {runs - 1}.")
    if not -runs <= int(run) < runs:
        raise NoSuchRun(f"There is no run {run}; use 0 to {runs - 1}.")
    return int(run) % runs


class NoSuchRun(ValueError, IndexError):
    """Bad input, and also the end of a loop over `Networks`."""


def as_inputs(recipe: Recipe, rows: Array, name: str = "X") -> Array:
    """Checked rows as the loop takes them."""
    if rows.shape[1] != recipe.inputs:
        raise ValueError(
            f"The model takes {recipe.inputs} inputs but {name} has {rows.shape[1]} columns; "
            "pass one column for each input."
        )
    inputs = chained(fixed_input_steps(recipe)).function(as_float32(rows, name))
    return inputs.astype(np.float32, copy=False)


def as_float32(numbers: Array, name: str) -> Array:
    try:
        with np.errstate(over="raise"):
            return numbers.astype(np.float32, copy=False)
    except FloatingPointError:
        raise ValueError(
            f"{name} holds a number too large for Keras's float32; scale it down."
        ) from None
