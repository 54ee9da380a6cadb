"""Read a Keras model, once, into plain data that gives the same outputs as the model does."""

import math
import warnings
from dataclasses import replace
from typing import Any

import keras
import numpy as np

from course_utils.keras_io.build import Template, random_state_kept, set_weights, slot_variables
from course_utils.keras_io.compiled import CompileReader
from course_utils.keras_io.layers import LayerReader, is_usual, layer_chain, value_of
from course_utils.network import Network
from course_utils.recipe import Dense, Reading, Recipe, State, Unsupported
from course_utils.validation import Array, as_numbers

NO_WEIGHTS = "The model has no weights yet; start it with keras.Input(shape=(2,))."
ROWS_AT_ONCE = 8192


def read_network(model: Any, X: Any = None) -> Network:
    """The model as it is now, to be scored or drawn."""
    if not model.built:
        raise ValueError(NO_WEIGHTS)
    return _read_layers(model, _row_shape(model, X), CompileReader(model))[0]


def read_model(model: Any, X: Any = None) -> Reading:
    """All about a model and its training. One with no Input takes its shape from `X`."""
    settings, shape = CompileReader(model), _row_shape(model, X)
    built = model if model.built else _built_copy(model, shape)
    network, layers = _read_layers(built, shape, settings)
    obstacles = [*settings.obstacles, *(layers.obstacles if layers else [network.opaque])]
    optimizer = getattr(model, "optimizer", None)
    updates = 0 if optimizer is None else int(value_of(optimizer.iterations))
    reading = Reading(
        network,
        layers.recipe.layers if layers else (),
        settings.optimizer,
        settings.loss,
        updates or _uncounted_updates(model, layers),
        metrics=settings.metrics,
        input_steps=layers.recipe.input_steps if layers else (),
    )
    if obstacles or not (layers and settings.optimizer and settings.loss):
        return replace(reading, obstacle=obstacles[0])
    recipe = replace(
        layers.recipe, optimizer=settings.optimizer, loss=settings.loss, metrics=settings.metrics
    )
    try:
        state = State(_read_state(optimizer, recipe, layers), updates)
    except (KeyError, IndexError, AttributeError):
        return replace(
            reading, obstacle="an optimiser that was built for other weights or settings"
        )
    undrawn = () if model.built else _undrawn(model, recipe)
    return replace(reading, recipe=recipe, state=state, undrawn=undrawn, template=Template(built))


def _read_layers(
    model: Any, shape: tuple[int, ...], settings: CompileReader
) -> tuple[Network, LayerReader | None]:
    """The network from its layers if that gives the model's outputs, or else from the model."""
    try:
        layers = LayerReader(model, shape)
        loss = settings.reader_of_outputs(layers.recipe.sizes[-1])
        if layers.obstacles or not is_usual(model):  # a call of Keras costs more than all the rest
            _check_outputs(model, layers.recipe.network(layers.arrays), shape)
    except Unsupported as refusal:
        return _outputs_only(model, shape, settings, refusal.setting), None
    return replace(layers.recipe, loss=loss).network(layers.arrays), layers


def _check_outputs(model: Any, network: Network, shape: tuple[int, ...]) -> None:
    rows = np.random.default_rng(0).normal(size=(8, math.prod(shape))).astype("float32")
    first, *_, ours = network.values(rows)
    theirs = np.asarray(_call(model, rows, shape), float)
    # Keras rounds to float32, and the rounding grows with the sums.
    sizes = np.abs(first)
    with np.errstate(all="ignore"):
        for layer in network.layers:
            sizes = sizes @ np.abs(layer.weights) + np.abs(layer.bias)
        differs = theirs.shape != ours.shape or np.any(
            np.abs(theirs - ours) > 1e-4 * (1 + np.abs(ours)) + 1e-5 * sizes.max(),
            where=sizes < 1e30,
        )
    if differs:
        raise Unsupported("a model whose outputs are not those of its layers' weights")


def _outputs_only(model: Any, shape: tuple[int, ...], settings: CompileReader, why: str) -> Network:
    def outputs(rows: Array) -> Array:
        if rows.shape[1] != math.prod(shape):
            raise ValueError(
                f"The model takes {math.prod(shape)} inputs but the rows have {rows.shape[1]}; "
                "pass one column for each input."
            )
        pieces = np.array_split(rows, math.ceil(len(rows) / ROWS_AT_ONCE))
        values = np.concatenate([np.asarray(_call(model, x, shape), float) for x in pieces])
        return values.reshape(len(rows), -1)

    try:
        sample = _call(model, np.zeros((1, math.prod(shape))), shape)
    except (TypeError, ValueError) as error:
        raise Unsupported(why) from error
    units = math.prod(sample.shape[1:])
    loss = settings.reader_of_outputs(units)
    if hasattr(sample, "_keras_logits"):  # it ends in a sigmoid or softmax, which the loss knows
        loss = replace(loss, from_logits=False)
    unchanged = Recipe(units, [Dense(units, use_bias=False)], loss=loss).network([np.eye(units)])
    return replace(unchanged, features=outputs, input_shape=shape * (len(shape) > 1), opaque=why)


def _call(model: Any, rows: Array, shape: tuple[int, ...]) -> Any:
    with warnings.catch_warnings(action="ignore"):  # such as of a one-unit softmax
        outputs = keras.tree.flatten(model(rows.astype("float32").reshape(-1, *shape)))
    if len(outputs) != 1:
        raise ValueError(f"The model has {len(outputs)} outputs; pass a model with one.")
    return outputs[0]


def _row_shape(model: Any, X: Any) -> tuple[int, ...]:
    sources = getattr(model, "inputs", None) or []
    if len(sources) > 1:
        raise ValueError(f"The model has {len(sources)} Inputs; pass a model with one.")
    shape = sources[0].shape if sources else (model.get_build_config() or {}).get("input_shape")
    if shape is not None and None not in shape[1:]:
        return tuple(shape[1:])
    if X is None:
        raise ValueError(NO_WEIGHTS)
    return as_numbers(X, "X").shape[1:] or (1,)


def _built_copy(model: Any, shape: tuple[int, ...]) -> Any:
    """A model with no Input gets its weights in its first `fit`, so give them to a copy."""
    if not isinstance(model, keras.Sequential):
        raise ValueError("The model has no weights yet; call it on some rows first.")
    with random_state_kept():
        copies = [keras.models.clone_model(keras.Sequential([x])) for x in layer_chain(model)]
        copy = keras.Sequential([keras.Input(shape), *(each.layers[0] for each in copies)])
    for layer, twin in zip(layer_chain(model), copy.layers, strict=True):
        if layer.built:
            set_weights(twin, layer.get_weights())
    return copy


def _undrawn(model: Any, recipe: Recipe) -> tuple[int, ...]:
    dense = [layer for layer in layer_chain(model) if isinstance(layer, keras.layers.Dense)]
    undrawn = []
    for number, weight in enumerate(recipe.weights):
        layer = dense[weight.layer]
        initializer = layer.bias_initializer if weight.is_bias else layer.kernel_initializer
        if not layer.built and initializer.get_config().get("seed") is None:
            undrawn.append(number)
    return tuple(undrawn)


def _read_state(optimizer: Any, recipe: Recipe, layers: LayerReader) -> Array:
    values = State.untrained(recipe.join(layers.arrays), recipe.optimizer).values
    for part, weight in zip(recipe.weights, layers.weights, strict=True):
        slots = slot_variables(optimizer, recipe.optimizer, weight)
        for row, variable in zip(values[1:], slots, strict=False):
            row[part.span] = value_of(variable).ravel()
    return values


def _uncounted_updates(model: Any, layers: LayerReader | None) -> int | None:
    """Those before a new `compile`, or None if there were some but nothing says how many."""
    history = getattr(model, "history", None)
    if history is not None and history.epoch:
        return len(history.epoch) * (history.params["steps"] or 0) or None
    moved = layers is not None and any(
        part.is_bias and part.initializer == "zeros" and array.any()
        for part, array in zip(layers.recipe.weights, layers.arrays, strict=True)
    )
    return None if moved else 0
