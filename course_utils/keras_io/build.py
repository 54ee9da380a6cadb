"""Hand results back as ordinary compiled Keras models."""

import random
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from operator import attrgetter
from typing import Any

import keras

from course_utils.keras_io.source import Call, Expression, compile_calls, layer_calls
from course_utils.recipe import Optimizer, Recipe, State
from course_utils.validation import Array

_SLOT_ATTRIBUTES = {
    "momentum": "_momentums",
    "mean": "_average_gradients",
    "mean square": "_velocities",
    "highest square": "_velocity_hats",
}
_random_state_lock = threading.RLock()


@contextmanager
def random_state_kept() -> Iterator[None]:
    """Making a Keras layer or initialiser draws from Python's `random`; put that back."""
    with _random_state_lock:
        state = random.getstate()
        try:
            yield
        finally:
            random.setstate(state)


class Template:
    """The user's own layers and names, copied now, since the user may go on to change them."""

    def __init__(self, model: Any) -> None:
        # A Sequential model's own config takes twice as long to make as those of its layers.
        is_list = type(model) is keras.Sequential
        self._settings = {"name": model.name, "trainable": model.trainable} if is_list else {}
        self._parts = [(type(x), x.get_config()) for x in (model._layers if is_list else [model])]
        trained = set(map(id, dense_weights(model)))
        self.is_dense = [id(weight) in trained for weight in model.weights]
        self._others = [None if id(w) in trained else w.numpy() for w in model.weights]
        # Training heeds these, even where the layers' settings were changed afterwards.
        self._penalties = [weight.regularizer for weight in model.weights]

    def model(self) -> Any:
        parts = [kind.from_config(deepcopy(config)) for kind, config in self._parts]
        model = keras.Sequential(parts, **self._settings) if self._settings else parts[0]
        for weight, penalty in zip(model.weights, self._penalties, strict=True):
            weight.regularizer, weight.constraint = deepcopy(penalty), None
        set_weights(model, self._others)
        return model


def build_model(
    recipe: Recipe, state: State | None = None, template: Template | None = None
) -> Any:
    """A compiled model in one run's state, or with weights that Keras has just drawn."""
    if state is None:
        return new_model(recipe, template)
    with random_state_kept():
        model = new_model(recipe, template)
    if state.updates:
        model.optimizer.build(model.trainable_weights)
        model.optimizer.iterations.assign(state.updates)
    for weight, values in zip(dense_weights(model), recipe.split(state.values), strict=True):
        variables = [weight, *slot_variables(model.optimizer, recipe.optimizer, weight)]
        for variable, value in zip(variables, values, strict=False):
            variable.assign(value)
    return model


def new_model(
    recipe: Recipe, template: Template | None = None, kept: Collection[str] = (), old: Any = None
) -> Any:
    """The model whose lines `model_source` prints, or the template with the recipe's training."""
    if template:
        model = template.model()
    else:
        model = keras.Sequential([made(call, old) for call in layer_calls(recipe, kept)])
    settings = {key: made(call, old) for key, call in compile_calls(recipe, kept).items()}
    model.compile(**settings, metrics=[own_copy(metric) for metric in recipe.metrics] or None)
    return model


def finished(model: Any, metric: Call | str, scaling: tuple[Array, Array] | None = None) -> Any:
    """The model compiled again for this metric, and with any standardising of its labels undone."""
    if scaling:
        mean, spread = scaling
        with random_state_kept():
            model.add(keras.layers.Rescaling(spread.tolist(), mean.tolist()))
    model.compile(model.optimizer, model.loss, metrics=[made(metric)])
    return model


def dense_weights(model: Any) -> list[Any]:
    """The kernels and biases, without the numbers that a Normalization layer keeps."""
    layers = [layer for layer in model._flatten_layers() if isinstance(layer, keras.layers.Dense)]
    own = {id(weight) for layer in layers for weight in layer.weights}
    return [weight for weight in model.weights if id(weight) in own]


def slot_variables(keras_optimizer: Any, optimizer: Optimizer, weight: Any) -> list[Any]:
    """The slots that the optimiser has made for this weight, if any."""
    if not (weight.trainable and keras_optimizer.built):
        return []
    index = keras_optimizer._get_variable_index(weight)
    names = _SLOT_ATTRIBUTES | ({"momentum": "momentums"} if optimizer.name == "sgd" else {})
    return [getattr(keras_optimizer, names[slot])[index] for slot in optimizer.slots]


def set_weights(model: Any, values: Sequence[Any]) -> None:
    """Assign those that are not None."""
    for weight, value in zip(model.weights, values, strict=True):
        if value is not None:
            weight.assign(value)
    for layer in model._flatten_layers():
        if isinstance(layer, keras.layers.Normalization):
            layer.finalize_state()  # it works from a copy of its weights


def own_copy(metric: Any) -> Any:
    """A metric that shares no state with this one."""
    if not isinstance(metric, keras.Metric):
        return metric
    # Keras copies through a config, which the user's own metric need not have.
    copy = object.__new__(type(metric))
    vars(copy).update(deepcopy(vars(metric), {id(metric): copy}))
    copy.reset_state()
    return copy


def made(value: Any, old: Any = None) -> Any:
    """The Keras object that a call or an expression stands for; any other value as it is."""
    if isinstance(value, Expression) and value.make:
        return value.make(keras, old)
    if not isinstance(value, Call):
        return value
    arguments = [made(argument, old) for argument in value.arguments]
    settings = {key: made(setting, old) for key, setting in value.settings.items()}
    return attrgetter(value.path)(keras)(*arguments, **settings)
