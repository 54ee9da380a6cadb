"""The NumPy engine. It compiles nothing and needs no thread, so it starts at once, anywhere."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from course_utils.training.engines import RUNS_LAST, UNITS_LAST, Layout
from course_utils.training.engines.tape import changing, new_tape, noted
from course_utils.validation import Array

COMPILES = False
TINY = 1e-30  # far too small to matter, and nearly small enough to slow a processor down

abs, sign, sqrt, tanh = np.abs, np.sign, np.sqrt, np.tanh
exp, expm1, log, log1p = np.exp, np.expm1, np.log, np.log1p
maximum, minimum, mask = np.maximum, np.minimum, np.multiply
sum, max = np.add.reduce, np.maximum.reduce
bitwise_xor, right_shift = np.bitwise_xor, np.right_shift
clip, transpose = np.ndarray.clip, np.ndarray.transpose
take = partial(noted, np.ndarray.take, mode="clip")  # the mode that writes straight into `out`


def where(condition: Any, chosen: Any, otherwise: Any) -> Array:
    return noted(_where, condition, chosen, otherwise)


def concatenate(arrays: list[Array], axis: int) -> Array:
    return noted(lambda *arrays, out=None: np.concatenate(arrays, axis, out), *arrays)


def reshape(values: Array, shape: tuple[int, ...]) -> Array:
    plain = np.asarray(values)
    if not np.may_share_memory(plain.reshape(shape), plain):  # a copy, which must be noted
        values = noted(np.positive, values, order="C")
    return values.reshape(shape)


def indicator(condition: Array) -> Array:
    """1 where the condition holds, and 0 elsewhere."""
    return condition * np.float32(1)


def computed_once(values: Array) -> Array:
    return values


def product(layout: Layout, kernel: Array, values: Array, backward: bool = False) -> Array:
    """Values passed through the kernel, or slopes passed back through it."""
    if layout is RUNS_LAST:
        return noted(np.einsum, "ior,obr->ibr" if backward else "ior,ibr->obr", kernel, values)
    if layout is UNITS_LAST:
        return _matmul(values, kernel.mT if backward else kernel)
    return _matmul(kernel.mT if backward else kernel, values)


def kernel_gradient(layout: Layout, inputs: Array, slopes: Array) -> Array:
    if layout is RUNS_LAST:
        return noted(np.einsum, "ibr,obr->ior", inputs, slopes)
    return _matmul(inputs.mT, slopes) if layout is UNITS_LAST else _matmul(slopes, inputs.mT)


def constant(arrays: Any) -> Any:
    return arrays


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return function


def repeat(
    update: Callable[[Any, Any], Any], count: Any, state: Any, watch: Any, most: int
) -> tuple[Any, Any]:
    """The state after `count` updates, and the row that `watch` picks from it after each."""
    state = [[slot.copy() for slot in slots] for slots in state]
    done = np.zeros((), np.intp)
    with new_tape() as tape, np.errstate(all="ignore"):  # a run that diverges gives NaN quietly
        before = [[changing(slot, tape) for slot in slots] for slots in state]
        after = update(changing(done, tape), before)
        row = np.asarray(watch(after) if watch else ())
        history = np.empty((count, len(row)), np.float32)
        pairs = list(zip(chain(*state), map(np.asarray, chain(*after)), strict=True))
        for number in range(count):
            if number:
                done[...] = number
                for call in tape:
                    call()
            if number % 64 == 63 or number == count - 1:  # XLA's threads do this by themselves
                for _, new in pairs:
                    new[np.abs(new) < TINY] = 0
            for old, new in pairs:
                old[...] = new
            history[number] = row
    if watch:
        history[-1] = watch(state)
    return state, history


def _matmul(left: Array, right: Array) -> Array:
    if len(left) == len(right) == 1:  # `dot` takes a third of the time to start
        return noted(np.ndarray.dot, left[0], right[0])[None]
    return left @ right


def _where(condition: Any, chosen: Any, otherwise: Any, out: Array | None = None) -> Array:
    if out is None:
        return np.where(condition, chosen, otherwise)
    out[...] = np.where(condition, chosen, otherwise)
    return out
