"""Hand results back as ordinary compiled Keras models."""

import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from operator import attrgetter
from typing import Any

import keras

from course_utils.keras_io.source import Call, layer_calls, loss_call, optimizer_call
from course_utils.recipe import Optimizer, Recipe, State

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
        self._kind, self._config = type(model), model.get_config()
        trained = set(map(id, dense_weights(model)))
        self.is_dense = [id(weight) in trained for weight in model.weights]
        self._others = [None if id(w) in trained else w.numpy() for w in model.weights]
        # Training heeds these, even where the layers' settings were changed afterwards.
        self._penalties = [weight.regularizer for weight in model.weights]

    def model(self) -> Any:
        model = self._kind.from_config(deepcopy(self._config))
        if not model.built:
            model.build(self._config["layers"][0]["config"]["batch_shape"])
        for weight, penalty in zip(model.weights, self._penalties, strict=True):
            weight.regularizer, weight.constraint = deepcopy(penalty), None
        set_weights(model, self._others)
        return model


def build_model(
    recipe: Recipe, state: State | None = None, template: Template | None = None
) -> Any:
    """A compiled model in one run's state, or with weights that Keras has just drawn."""
    if state is None:
        return _compiled(recipe, template)
    with random_state_kept():
        model = _compiled(recipe, template)
    if state.updates:
        model.optimizer.build(model.trainable_weights)
        model.optimizer.iterations.assign(state.updates)
    for weight, values in zip(dense_weights(model), recipe.split(state.values), strict=True):
        variables = [weight, *slot_variables(model.optimizer, recipe.optimizer, weight)]
        for variable, value in zip(variables, values, strict=False):
            variable.assign(value)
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


def _compiled(recipe: Recipe, template: Template | None) -> Any:
    model = template.model() if template else keras.Sequential([*map(_made, layer_calls(recipe))])
    model.compile(
        optimizer=_made(optimizer_call(recipe.optimizer)),
        loss=_made(loss_call(recipe.loss)),
        metrics=[own_copy(metric) for metric in recipe.metrics] or None,
    )
    return model


def _made(value: Any) -> Any:
    if not isinstance(value, Call):
        return value
    settings = {key: _made(setting) for key, setting in value.settings.items()}
    return attrgetter(value.path)(keras)(*value.arguments, **settings)
