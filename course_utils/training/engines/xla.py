"""The XLA engine. TensorFlow compiles the loop, which takes a moment and then runs far faster."""

import threading
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from course_utils.training.engines import RUNS_LAST, UNITS_LAST, Layout

COMPILES = True
SHORT_SUM = 8  # terms; up to here, writing a sum out beats a matrix product along many rows

abs, sign, sqrt, tanh = tf.abs, tf.sign, tf.sqrt, tf.tanh
exp, expm1, log, log1p = tf.exp, tf.math.expm1, tf.math.log, tf.math.log1p
maximum, minimum, clip, where = tf.maximum, tf.minimum, tf.clip_by_value, tf.where
max = tf.reduce_max
bitwise_xor, right_shift = tf.bitwise.bitwise_xor, tf.bitwise.right_shift
concatenate, reshape, transpose = tf.concat, tf.reshape, tf.transpose


def mask(values: Any, condition: Any) -> Any:
    return tf.where(condition, values, 0.0)


def sum(values: Any, axis: int, keepdims: bool) -> Any:
    if axis < 2 and values.shape[axis] <= 48:
        return tf.add_n(tf.split(values, values.shape[axis], axis))
    return tf.reduce_sum(values, axis, keepdims)


def constant(arrays: Any) -> Any:
    """Arrays, however nested, as tensors: converted once, and not on every call."""
    with tf.device("CPU"):
        return tf.nest.map_structure(lambda x: x if x is None else tf.convert_to_tensor(x), arrays)


def take(values: Any, places: Any, axis: int) -> Any:
    return tf.gather(values, places, axis=axis)


def indicator(condition: Any) -> Any:
    return tf.cast(condition, tf.float32)


def computed_once(values: Any) -> Any:
    """Keep XLA from working these values out again inside each step that uses them."""
    return xla.optimization_barrier(values)[0]


def product(layout: Layout, kernel: Any, values: Any, backward: bool = False) -> Any:
    if layout is RUNS_LAST:
        return _written_out(kernel[:, :, None], int(backward), values[:, None], 0)
    if layout is UNITS_LAST:
        return tf.matmul(values, kernel, transpose_b=backward)
    if values.shape[1] <= SHORT_SUM:
        return _written_out(kernel[..., None], 2 - backward, values[:, :, None], 1)
    return tf.matmul(_turned(kernel) if backward else kernel, values)


def kernel_gradient(layout: Layout, inputs: Any, slopes: Any) -> Any:
    if layout is RUNS_LAST:
        return _written_out(inputs[:, :, None], 1, slopes, 1)
    if layout is UNITS_LAST:
        return tf.matmul(_turned(inputs), slopes)
    return tf.matmul(slopes, inputs, transpose_b=True)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    traces: dict[tuple[Any, ...], Any] = {}
    lock = threading.Lock()

    def call(*arguments: Any) -> Any:
        values = tf.nest.flatten(arguments)
        shapes = tuple(value if value is None else tuple(value.shape) for value in values)
        with tf.device("CPU"):
            with lock:
                if shapes not in traces:
                    traced = tf.function(function, jit_compile=True, autograph=False)
                    traces[shapes] = traced.get_concrete_function(*arguments)
            return traces[shapes](*arguments)

    return call


def repeat(
    update: Callable[[Any, Any], Any], count: Any, state: Any, watch: Any, most: int
) -> tuple[Any, Any]:
    def step(last: Any, state: Any, history: Any) -> tuple[Any, Any, Any]:
        done = computed_once(last + 1)  # counting first spares XLA a copy of the count
        state = update(done, state)
        if watch:
            history = xla.dynamic_update_slice(history, watch(state)[None], [done, 0])
        return done, state, history

    final, history = count - 1, tf.zeros((most, *watch(state).shape) if watch else 0)
    _, state, history = tf.while_loop(lambda last, *_: last < final, step, (-1, state, history))
    return state, history


def _turned(matrices: Any) -> Any:
    """XLA's quick product cannot turn its left side round, so that is done beforehand."""
    return computed_once(tf.linalg.matrix_transpose(matrices))


def _written_out(left: Any, left_axis: int, right: Any, right_axis: int) -> Any:
    pairs = zip(tf.unstack(left, axis=left_axis), tf.unstack(right, axis=right_axis), strict=True)
    return tf.add_n([tf.multiply(a, b) for a, b in pairs])
