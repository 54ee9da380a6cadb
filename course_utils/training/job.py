"""A checked request: what to train, on which rows, in which order and for how long."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from course_utils.activations import name_of
from course_utils.keras_io import is_keras
from course_utils.recipe import UNCOMPILED, Reading, Recipe, State, Unsupported
from course_utils.scoring import is_likeliest, is_right, is_truth_table, label_levels
from course_utils.training.batches import Batches
from course_utils.training.initializers import uniforms
from course_utils.training.losses import as_targets
from course_utils.training.networks import Networks, as_float32, as_inputs
from course_utils.validation import (
    Array,
    as_batch_size,
    as_class_weight,
    as_count,
    as_labels,
    as_number,
    as_rows,
    as_shuffle,
    as_target_accuracy,
    as_validation_pair,
)

UPDATE_OVERHEAD = 100_000  # what NumPy's calls add to an update, in multiplications
VALUES_AT_ONCE = 2**18  # how many units' values one piece of an evaluation holds


def describe(model: Any, X: Any = None) -> Recipe:
    """The `Recipe` of a compiled Keras model. Raises `Unsupported` rather than drop a setting.

    A Sequential model with no Input learns its number of inputs from `X`.
    """
    return _read(model, X)[0]


def _read(model: Any, X: Any) -> tuple[Recipe, Reading | None]:
    if isinstance(model, Recipe):
        return model, None
    if is_keras(model, "Model"):
        from course_utils.keras_io.read import read_model

        model = read_model(model, X)
    if not isinstance(model, Reading):
        raise TypeError(f"A {type(model).__name__} cannot be trained; pass a compiled Keras model.")
    if model.obstacle == UNCOMPILED:
        raise ValueError(
            "The model is not compiled with an optimiser and a loss; "
            'call model.compile(optimizer="adam", loss="binary_crossentropy") first.'
        )
    if model.recipe is None:
        raise Unsupported(model.obstacle)
    return model.recipe, model


@dataclass(frozen=True)
class Rows:
    """Data as the user gave it, and as the first layer and the loss need it."""

    X: Array
    y: Array
    inputs: Array
    targets: Array
    weights: Array | None = None  # of each row in the loss

    @classmethod
    def of(
        cls, recipe: Recipe, X: Any, y: Any, owner: str = "", class_weight: Any = None
    ) -> "Rows":
        rows = as_rows(X, f"{owner}X", recipe.input_shape, narrow=True)
        labels = as_labels(y, len(rows), f"{owner}y")
        inputs = as_inputs(recipe, rows, f"{owner}X")
        targets = as_float32(as_targets(recipe, labels, f"{owner}y"), f"{owner}y")
        weights = None if class_weight is None else _row_weights(recipe, labels, class_weight)
        return cls(rows, labels, inputs, targets, weights)

    @property
    def for_training(self) -> list[Array]:
        weights = [] if self.weights is None else [self.weights[:, None]]
        return [self.inputs, self.targets, *weights]


class Marks(NamedTuple):
    """How some runs do on some rows. A run that has diverged gets no row right."""

    loss: Array
    accuracy: Array  # by the course's rule
    keras_accuracy: Array


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    reading: Reading | None  # of the user's model, if one was given
    data: Rows
    validation: Rows | None
    epochs: int
    batches: Batches
    seed: int
    target_accuracy: float | None

    @classmethod
    def of(
        cls,
        model: Any,
        X: Any,
        y: Any,
        *,
        epochs: Any,
        batch_size: Any = None,
        shuffle: Any = True,
        seed: Any = 0,
        validation_data: Any = None,
        validation_split: Any = 0.0,
        class_weight: Any = None,
        target_accuracy: Any = None,
        **others: Any,
    ) -> "Job":
        for name in others:
            raise TypeError(
                f"sweep and record do not take {name}=; leave it out, or train with model.fit."
            )
        recipe, reading = _read(model, X)
        if as_number(validation_split, "validation_split", most=1) and validation_data is None:
            X, y, validation_data = _split_off(Rows.of(recipe, X, y), validation_split)
        data, validation = Rows.of(recipe, X, y, class_weight=class_weight), None
        if validation_data is not None:
            validation = Rows.of(recipe, *as_validation_pair(validation_data), "validation ")
        rows, size = len(data.X), as_batch_size(batch_size)
        size = rows if size == "all" else min(size, rows)
        epochs, seed = as_count(epochs, "epochs"), as_count(seed, "seed", least=0)
        batches = Batches(rows, size, as_shuffle(shuffle) and size < rows, seed)
        target = None if target_accuracy is None else as_target_accuracy(target_accuracy)
        return cls(recipe, reading, data, validation, epochs, batches, seed, target)

    @property
    def template(self) -> Any:
        return self.reading.template if self.reading else None

    @property
    def updates(self) -> int:
        return self.epochs * self.batches.count

    @property
    def update_cost(self) -> int:
        """Roughly how many multiplications one update of one run takes."""
        return (self.batches.size + 4) * (self.recipe.weight_count + 4 * sum(self.recipe.sizes))

    def work(self, runs: int) -> int:
        """The multiplications in all. Counting them, not seconds, is the same on any machine."""
        return self.updates * (runs * self.update_cost + UPDATE_OVERHEAD)

    @cached_property
    def has_target(self) -> bool:
        """Does "solved" mean anything here? Fitting a sample's training rows is no success."""
        if self.target_accuracy is not None:
            return True
        return not self.predicts_quantity and is_truth_table(self.data.X)

    @property
    def predicts_quantity(self) -> bool:
        """Is the loss a distance, to labels that are more than a yes and a no?"""
        return not self.recipe.loss.is_crossentropy and len(np.unique(self.data.y)) > 2

    def keras_model(self, state: State) -> Any:
        from course_utils.keras_io.build import build_model

        return build_model(self.recipe, state, self.template)

    def run_keys(self, runs: range) -> Array | None:
        """A random number for each run, if Dropout needs one. An update adds its own."""
        return self._keys(2, runs)

    def update_keys(self, updates: range) -> Array | None:
        return self._keys(3, updates)

    def marks(self, weights: Array, data: Rows) -> Marks:
        """One entry for each row of weights."""
        marks = Marks(*np.empty((3, len(weights))))
        for piece in self.pieces(len(weights), len(data.X)):
            networks = Networks(self.recipe, weights[piece])
            outputs, losses = networks.measure(data.for_training)
            with np.errstate(all="ignore"):
                marks.loss[piece] = losses.mean(axis=1, dtype=float)
            finite = np.isfinite(marks.loss[piece]) & np.isfinite(weights[piece]).all(axis=1)
            for shares, rule in ((marks.accuracy, is_right), (marks.keras_accuracy, is_likeliest)):
                shares[piece] = rule(outputs, data.y, self._levels).mean(axis=1) * finite
        return marks

    def pieces(self, networks: int, rows: int) -> list[slice]:
        """Slices of so many networks, each small enough to evaluate in the processor's cache."""
        size = max(1, VALUES_AT_ONCE // (rows * sum(self.recipe.sizes)))
        return [slice(start, start + size) for start in range(0, networks, size)]

    @cached_property
    def _levels(self) -> Array:
        return label_levels(self.data.y)

    def _keys(self, stream: int, items: range) -> Array | None:
        steps = [*self.recipe.input_steps, *(s for x in self.recipe.layers for s in x.steps)]
        if "Dropout" not in map(name_of, steps):
            return None
        return (uniforms((self.seed, 0, stream), items, 1)[:, 0] * 2**32).astype(np.uint32)


def _split_off(data: Rows, share: float) -> tuple[Array, Array, tuple[Array, Array]]:
    """The first rows to train on and the last to validate, as `fit` splits them."""
    cut = int(len(data.X) * (1 - share))
    if not 0 < cut < len(data.X):
        raise ValueError(f"validation_split={share} leaves one side with no rows; change it.")
    return data.X[:cut], data.y[:cut], (data.X[cut:], data.y[cut:])


def _row_weights(recipe: Recipe, labels: Array, class_weight: Any) -> Array:
    if recipe.loss.reduction == "mean_with_sample_weight":
        raise Unsupported("class_weight with reduction='mean_with_sample_weight'")
    classes = labels.argmax(axis=1) if labels.ndim == 2 else labels.round()
    weights = np.ones(len(labels), np.float32)
    for number, weight in as_class_weight(class_weight).items():
        weights[classes == number] = weight
    return weights
