"""Graphs of one number against another: a function, the rows wrong, the work of a search."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from course_utils.plots import style
from course_utils.theme import INK, WIDE
from course_utils.validation import Array, as_numbers

POINTS = 401


def graph(
    functions: Mapping[str, Callable[[float], Any]],
    between: Sequence[float] = (-5, 5),
    *,
    ax: Axes | None = None,
    title: str | None = None,
    axis_names: Sequence[str] = ("weighted sum", "output"),
) -> Axes:
    """A curve for each of `{name: function}`. A function takes one number and gives one."""
    if not isinstance(functions, Mapping) or not all(map(callable, functions.values())):
        raise TypeError('These are not named functions; pass them as {"sigmoid": sigmoid}.')
    if not functions:
        raise ValueError("There is no function to draw; pass at least one.")
    across = spread(between, POINTS, "between")
    curves = [[one_number(function(x)) for x in across] for function in functions.values()]
    ax = style.axes_or_new(ax, WIDE)
    lines = style.draw_curves(ax, [(across, curve) for curve in curves])
    ax.grid(color="#E8E8E8", linestyle="-")
    names = list(map(str, functions))
    if len(names) > 1:
        style.legend(ax, lines, names)
    style.label(ax, title or " and ".join(names), *axis_names)
    return ax


def wrong_by_value(
    values: Any, wrong: Any, *, ax: Axes | None = None, title: str | None = None, name: str = "v"
) -> Axes:
    """How many rows are wrong at each value of one weight, called `name`."""
    values, wrong = _paired(values, wrong)
    ax = style.axes_or_new(ax, (WIDE[0], 3.0))
    # Dots alone: a joining line would draw a slope where there is only a jump.
    ax.plot(values, wrong, linestyle="", marker="o", color=INK, gid="wrong")
    ax.set_ylim(-0.4, wrong.max() + 0.6)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    style.label(ax, title or f"Rows wrong for each {name}", name, "rows wrong")
    return ax


def search_growth(
    sizes: Any, counts: Mapping[str, Any], *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """The work that each of `{method: counts}` needed for each number of weights, by log scale."""
    if not isinstance(counts, Mapping) or not counts:
        raise TypeError("The counts need names; pass {method: a count for each size}.")
    curves = [_paired(sizes, each) for each in counts.values()]
    if any((work <= 0).any() for _, work in curves):
        raise ValueError("A log scale cannot show a count of zero or less; pass positive counts.")
    ax = style.axes_or_new(ax, WIDE)
    lines = style.draw_curves(ax, curves, marker="o")
    ax.set_yscale("log")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter("{x:,.10g}")
    style.legend(ax, lines, [str(method) for method in counts])
    style.label(ax, title or "The work of a search", "numbers to find", "count (log scale)")
    return ax


def _paired(positions: Any, counts: Any) -> tuple[Array, Array]:
    across, up = as_numbers(positions, "the values"), as_numbers(counts, "the counts")
    if across.ndim != 1 or across.size == 0 or across.shape != up.shape:
        raise ValueError(
            f"The values have shape {across.shape} and the counts {up.shape}; "
            "pass two lists with one count for each value."
        )
    return across, up


def spread(ends: Any, count: int, name: str) -> Array:
    """So many evenly spaced numbers, from the first of `ends` to the second."""
    limits = as_numbers(ends, name)
    if limits.shape != (2,) or limits[0] >= limits[1]:
        raise ValueError(f"{name} is {ends!r}; give a low end and a high end, such as (-5, 5).")
    return np.linspace(limits[0], limits[1], count)


def one_number(result: Any) -> float:
    """What a function gave for one point, which may be wrapped in an array or a tensor."""
    values = np.asarray(result)
    if values.size != 1 or values.dtype.kind not in "biuf":
        raise ValueError(f"The function gave {result!r} for one point; make it return one number.")
    return float(values.item())
