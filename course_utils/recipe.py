"""A model and its training as plain data. Vary a `Recipe` with `dataclasses.replace`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from course_utils.activations import Activation, Part, Step, chained, name_of
from course_utils.network import Layer, Network
from course_utils.validation import Array, as_choice, as_count, as_number

# Each with its class in Keras. An optimiser also lists the settings that it reads.
OPTIMIZERS = {
    "sgd": ("SGD", ("momentum", "nesterov")),
    "rmsprop": ("RMSprop", ("rho", "momentum", "epsilon", "centered")),
    "adam": ("Adam", ("beta_1", "beta_2", "epsilon", "amsgrad")),
    "adamw": ("AdamW", ("beta_1", "beta_2", "epsilon", "amsgrad")),
}
LOSSES = {
    "binary_crossentropy": "BinaryCrossentropy",
    "categorical_crossentropy": "CategoricalCrossentropy",
    "sparse_categorical_crossentropy": "SparseCategoricalCrossentropy",
    "mean_squared_error": "MeanSquaredError",
    "mean_absolute_error": "MeanAbsoluteError",
    "huber": "Huber",
}
UNCOMPILED = "a model that is not compiled"


class Unsupported(ValueError):
    """The model has a setting that the trainer cannot follow exactly. `setting` names it."""

    def __init__(self, setting: str) -> None:
        super().__init__(setting)
        self.setting = setting

    def __str__(self) -> str:
        return f"sweep and record do not support {self.setting}; train this model with model.fit."


@dataclass(frozen=True)
class Dense:
    """A Dense layer, with all that follows it up to the next one.

    `activation` is a Keras name, a `Part` for a layer such as LeakyReLU or Dropout, or a tuple of
    them applied in turn. A layer that is not `trainable` keeps `frozen_weights` in every run, if
    they fit its shape, and otherwise keeps what its initialisers drew.
    """

    units: int
    activation: Step | tuple[Step, ...] = "linear"
    use_bias: bool = True
    kernel_initializer: str | Part = "glorot_uniform"
    bias_initializer: str | Part = "zeros"
    kernel_l1: float = 0.0
    kernel_l2: float = 0.0
    bias_l1: float = 0.0
    bias_l2: float = 0.0
    trainable: bool = True
    frozen_weights: tuple[Part, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "units", as_count(self.units, "units"))
        _check_amounts(self, "kernel_l1", "kernel_l2", "bias_l1", "bias_l2")

    @property
    def steps(self) -> tuple[Step, ...]:
        """The activations that do something, in order."""
        steps = self.activation if isinstance(self.activation, tuple) else (self.activation,)
        return tuple(step for step in steps if step != "linear")


@dataclass(frozen=True)
class Optimizer:
    """An optimiser: sgd, rmsprop, adam or adamw. Each reads the settings that Keras gives it."""

    name: str = "adam"
    learning_rate: float = 0.001
    momentum: float = 0.0
    nesterov: bool = False
    rho: float = 0.9
    centered: bool = False
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-7
    amsgrad: bool = False
    weight_decay: float | None = None  # None is Keras's default: 0.004 for AdamW, otherwise 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_choice(self.name, OPTIMIZERS, "optimiser"))
        _check_amounts(self, "learning_rate", "momentum", "rho", "beta_1", "beta_2", "epsilon")

    @property
    def decay(self) -> float:
        """The weight decay in force."""
        if self.weight_decay is None:
            return 0.004 if self.name == "adamw" else 0.0
        return self.weight_decay

    @property
    def slots(self) -> tuple[str, ...]:
        """What it remembers about each weight."""
        momentum = ("momentum",) * (self.momentum > 0)
        if self.name == "sgd":
            return momentum
        if self.name == "rmsprop":
            return ("mean square", *("mean",) * self.centered, *momentum)
        return ("momentum", "mean square", *("highest square",) * self.amsgrad)


@dataclass(frozen=True)
class Loss:
    """One of Keras's three cross-entropies, mean_squared_error, mean_absolute_error or huber."""

    name: str = "binary_crossentropy"
    from_logits: bool = False
    label_smoothing: float = 0.0
    delta: float = 1.0  # where Huber's loss turns from square to straight
    reduction: str = "sum_over_batch_size"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", as_choice(self.name, LOSSES, "loss"))
        _check_amounts(self, "label_smoothing", "delta")

    @property
    def is_crossentropy(self) -> bool:
        return self.name.endswith("crossentropy")

    @property
    def is_binary(self) -> bool:
        """Does each output answer a yes-or-no question of its own?"""
        return self.name == "binary_crossentropy"


@dataclass(frozen=True)
class Weight:
    """One kernel or bias, and its place when all of a network's weights lie in one row."""

    layer: int
    is_bias: bool
    shape: tuple[int, ...]
    span: slice
    initializer: str | Part
    l1: float
    l2: float
    trainable: bool


@dataclass(frozen=True)
class Recipe:
    """All that decides how a model trains, apart from its weights and the data.

    `Recipe(2, [Dense(2, "relu"), Dense(1, "sigmoid")], Optimizer("adam", 0.01))` is the usual
    one for XOR. `metrics` only pass through to the Keras models that are handed back.
    """

    inputs: int
    layers: Sequence[Dense]
    optimizer: Optimizer = field(default_factory=Optimizer)
    loss: Loss = field(default_factory=Loss)
    input_steps: tuple[Step, ...] = ()  # layers before the first Dense one, such as Normalization
    metrics: tuple[Any, ...] = field(default=("accuracy",), compare=False, repr=False)
    input_shape: tuple[int, ...] = ()  # of the images that a Flatten layer turns into rows

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", as_count(self.inputs, "inputs"))
        object.__setattr__(self, "layers", tuple(self.layers))
        if not self.layers or not all(isinstance(layer, Dense) for layer in self.layers):
            raise TypeError("A Recipe needs a list of course_utils.training.Dense layers.")

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then of units in each layer: (2, 2, 1)."""
        return (self.inputs, *(layer.units for layer in self.layers))

    @property
    def squashed(self) -> bool:
        """Does it end in a sigmoid or softmax? Keras's cross-entropies then read the logits."""
        return self.layers[-1].steps[-1:] in (("sigmoid",), ("softmax",))

    @property
    def gives_logits(self) -> bool:
        """Is the final sigmoid or softmax left to the loss?"""
        return self.loss.is_crossentropy and self.loss.from_logits and not self.squashed

    @cached_property
    def weights(self) -> list[Weight]:
        """Every Dense layer's kernel and bias, in the order of Keras's `get_weights`."""
        weights, start = [], 0
        for number, (inputs, layer) in enumerate(zip(self.sizes, self.layers, strict=False)):
            shapes = [(inputs, layer.units), (layer.units,)][: 1 + layer.use_bias]
            initializers = (layer.kernel_initializer, layer.bias_initializer)
            kept = [np.shape(dict(part.settings)["value"]) for part in layer.frozen_weights]
            keeps = not layer.trainable and kept == shapes
            penalties = [(layer.kernel_l1, layer.kernel_l2), (layer.bias_l1, layer.bias_l2)]
            for index, shape in enumerate(shapes):
                span = slice(start, start := start + math.prod(shape))
                source = (layer.frozen_weights if keeps else initializers)[index]
                l1, l2 = penalties[index]
                weights.append(
                    Weight(number, index == 1, shape, span, source, l1, l2, layer.trainable)
                )
        return weights

    @property
    def weight_count(self) -> int:
        return self.weights[-1].span.stop

    def split(self, rows: Array) -> list[Array]:
        """Rows of weights, shaped (..., weight_count), as one array for each kernel and bias."""
        return [rows[..., w.span].reshape(*rows.shape[:-1], *w.shape) for w in self.weights]

    def join(self, arrays: Sequence[Any]) -> Array:
        """One network's kernels and biases as one row."""
        shapes, wanted = [np.shape(array) for array in arrays], [w.shape for w in self.weights]
        if shapes != wanted:
            raise ValueError(f"The weights have shapes {shapes}; give arrays shaped {wanted}.")
        return np.concatenate([np.ravel(array) for array in arrays], dtype=np.float32)

    def by_layer(self, arrays: Sequence[Any]) -> list[tuple[Any, Any]]:
        """Kernels and biases as a pair for each layer, with None for a missing bias."""
        each = iter(arrays)
        return [(next(each), next(each) if layer.use_bias else None) for layer in self.layers]

    def network(self, arrays: Sequence[Any]) -> Network:
        """The `Network` with these kernels and biases."""
        features, activations, logits = self._when_predicting
        layers = [
            Layer(kernel, np.zeros(kernel.shape[1]) if bias is None else bias, activation)
            for (kernel, bias), activation in zip(self.by_layer(arrays), activations, strict=True)
        ]
        return Network(layers, features, logits, self.input_shape)

    def build(self, weights: Sequence[Any] | None = None) -> Any:
        """A compiled Keras model, with these weights or with fresh ones as Keras draws them."""
        from course_utils.keras_io.build import build_model

        state = None if weights is None else State.untrained(self.join(weights), self.optimizer)
        return build_model(self, state)

    @cached_property
    def _when_predicting(self) -> tuple[Any, list[Activation], bool]:
        steps = [layer.steps for layer in self.layers]
        acting = [name for name in map(name_of, steps[-1]) if name != "Dropout"]
        logits = self.gives_logits and acting[-1:] not in (["sigmoid"], ["softmax"])
        if logits and self.loss.is_binary and self.sizes[-1] > 1:  # a sigmoid each, not a softmax
            steps[-1], logits = (*steps[-1], "sigmoid"), False
        before = chained(self.input_steps)
        features = None if before.name == "linear" else before.function
        return features, list(map(chained, steps)), logits


@dataclass(frozen=True, eq=False)
class State:
    """Weights after so many updates. `values` has the weights first, then the optimiser's slots.

    Its shape is (1 + slots, weight_count), or for many runs (1 + slots, runs, weight_count).
    """

    values: Array
    updates: int = 0

    @classmethod
    def untrained(cls, weights: Array, optimizer: Optimizer) -> "State":
        values = np.zeros((1 + len(optimizer.slots), *weights.shape), np.float32)
        values[0] = weights
        return cls(values)


@dataclass(frozen=True, eq=False)
class Reading:
    """A model as it was when it was read.

    `layers`, `optimizer` and `loss` hold as much as could be told. Where the trainer cannot follow
    the model, `recipe` and `state` are None and `obstacle` names the setting, or is `UNCOMPILED`.
    `updates` is None if the model has been trained but its count is gone, as after compiling again.
    """

    network: Network
    layers: Sequence[Dense]
    optimizer: Optimizer | None
    loss: Loss | None
    updates: int | None
    recipe: Recipe | None = None
    state: State | None = None
    obstacle: str = ""
    metrics: tuple[Any, ...] = ()
    input_steps: tuple[Step, ...] = ()
    undrawn: tuple[
        int, ...
    ] = ()  # which of `recipe.weights` a model with no Input leaves to chance
    template: Any = None  # lets a model that is handed back keep the user's own layers and names


def mean_and_variance(columns: Array) -> tuple[Array, Array]:
    """Of each column. A constant one gets a variance of 1, so that it can be divided by."""
    return columns.mean(axis=0), np.where(np.ptp(columns, axis=0) > 0, columns.var(axis=0), 1)


def standardising(X: Array) -> Part:
    """The step that gives each column a mean of 0 and a spread of 1. A constant one becomes 0."""
    mean, variance = mean_and_variance(X)
    if variance.min() < 1e-12:  # Normalization takes any spread to be at least 1e-7
        return Part("Rescaling", scale=variance**-0.5, offset=-mean * variance**-0.5)
    return Part("Normalization", mean=mean, variance=variance)


def _check_amounts(owner: Any, *names: str) -> None:
    for name in names:
        object.__setattr__(owner, name, as_number(getattr(owner, name), name))
