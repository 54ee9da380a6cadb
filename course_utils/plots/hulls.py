"""The evidence that `separate` gives: a line between the classes, or a point inside both."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_utils.plots import points, regions, style
from course_utils.theme import GREY, INK
from course_utils.validation import Array

SHEET_COLUMNS = 8


def separation(result: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Each class's convex hull, with the line between them or a cross where they meet."""
    _require_separation(result)
    ax = style.axes_or_new(ax)
    frame = points.set_frame(ax, result.X)
    for target in np.unique(result.y):
        outline = _hull(result.X[result.y == target])
        colour = style.class_colour(target)
        ax.fill(*outline.T, fc=(colour, 0.25), ec=colour, lw=2.5, ls="-", gid=f"hull-{target}")
    if result.separable:
        look = {"color": INK, "linestyle": "--", "linewidth": 1.6, "gid": "boundary"}
        regions.draw_line(ax, result.weights, result.bias, frame, **look)
    else:
        # Larger than a row's marker, so that it still shows from behind one.
        area = 200 if style.is_small(ax) else 1200
        across, up = result.point
        ax.scatter(across, up, s=area, c=INK, marker="+", lw=2.5, zorder=3, gid="both")
    points.draw_points(ax, result.X, points.find_classes(result.y))
    finding = "A line fits between the classes" if result.separable else "The classes meet: no line"
    style.label(ax, title or finding, *points.AXIS_NAMES)
    return ax


def gate_sheet(
    results: Mapping[str, Any], *, ax: Sequence[Axes] | None = None, title: str | None = None
) -> list[Axes]:
    """A small panel for each of `{name: separate(X, y)}`, shaded where no line exists."""
    results = style.by_name(results, "result", "{name: separate(X, y)}")
    for result in results.values():
        _require_separation(result)
    count = sum(result.separable for result in results.values())
    title = title or f"A line separates {count} of {len(results)}"
    columns = min(len(results), SHEET_COLUMNS)
    axes = style.panels_or_new(ax, len(results), title, columns=columns, size=(1.4, 1.95))
    for panel, (name, result) in zip(axes, results.items(), strict=False):
        separation(result, ax=panel)
        style.label(panel, name)
        panel.set(xticks=[], yticks=[], facecolor="white" if result.separable else "#FFF3B0")
        panel.spines[:].set(visible=True, color=GREY)
    axes[0].figure.supxlabel("In each panel, x1 runs across and x2 up", fontsize=11)
    return axes


def _require_separation(result: Any) -> None:
    if not hasattr(result, "separable"):
        raise TypeError("This figure draws the result of separate; pass separate(X, y).")
    points.require_two_inputs(result.X)


def _hull(rows: Array) -> Array:
    from scipy.spatial import ConvexHull, QhullError  # slow to load, and no other figure needs it

    try:
        return rows[ConvexHull(rows).vertices]
    except QhullError:  # the rows lie along one line, so the hull is its two ends
        return np.unique(rows, axis=0)[[0, -1]]
