"""Note the NumPy calls that one update makes, so that later updates only make them again.

On a small network, an update's time goes on Python and on new arrays, not on arithmetic.
A noted call writes into the array that it first gave, and slices of that array stay true.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from course_utils.validation import Array

Tape = list[Callable[[], Any]]


class Changing(np.ndarray):
    """An array that differs between updates. What is worked out from it goes on its tape."""

    tape: Tape

    def __array_finalize__(self, source: Any) -> None:
        if self.flags.owndata:
            raise TypeError("A copy would stop changing; make it with `noted`.")
        self.tape = getattr(source, "tape", [])

    def __array_function__(self, function: Any, *_: Any) -> Any:
        raise TypeError(f"The result of {function.__name__} would not change; use `noted`.")

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        # NumPy would convert a plain number on every call.
        kind = np.result_type(*map(_plain, inputs))
        arrays = [np.array(each, kind) if type(each) in (int, float) else each for each in inputs]
        return noted(ufunc if method == "__call__" else getattr(ufunc, method), *arrays, **options)


@contextmanager
def new_tape() -> Iterator[Tape]:
    """Emptied at the end: it and its arrays hold each other, unseen by the garbage collector."""
    tape: Tape = []
    try:
        yield tape
    finally:
        tape.clear()


def changing(array: Array, tape: Tape) -> Changing:
    view = array.view(Changing)
    view.tape = tape
    return view


def noted(function: Callable[..., Any], *arguments: Any, **options: Any) -> Array:
    """Call a function that takes `out=`, and note the call if an argument is `Changing`."""
    plain = list(map(_plain, arguments))
    result = np.asarray(function(*plain, **options))
    for each in arguments:
        if isinstance(each, Changing):
            each.tape.append(_again(function, plain, options, result))
            return changing(result, each.tape)
    return result


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Changing) else value


def _again(function: Any, arguments: list[Any], options: Any, out: Array) -> Callable[[], Any]:
    if len(arguments) == 2 and not options:  # most calls, and quicker this way
        left, right = arguments
        return lambda: function(left, right, out=out)
    return partial(function, *arguments, **options, out=out)
