"""The network diagram: units as circles, weights as lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from course_utils.display import show_value, unit_names
from course_utils.network import Layer
from course_utils.plots import style
from course_utils.scoring import as_network
from course_utils.theme import GREY, INK
from course_utils.validation import Array

MAX_UNITS = 32
MAX_NUMBERED_UNITS = 3  # beside a wider layer the numbers would cover each other
_BOX = {"facecolor": "white", "linewidth": 0, "pad": 1.5}


def network(
    model: Any,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    names: Sequence[Sequence[str]] | None = None,
) -> Axes:
    """The units and their weights: thicker is larger, and dashed is negative.

    `names` has a list for the inputs and for each layer: `[["x1", "x2"], ["OR", "NAND"], ["AND"]]`.
    """
    net = as_network(model)
    if net.opaque:
        raise ValueError(
            f"The model's layers cannot be drawn, because of {net.opaque}; "
            "plots.decision_surface still draws its outputs."
        )
    if max(net.sizes) > MAX_UNITS:
        raise ValueError(
            f"A layer of {max(net.sizes)} is too wide to draw; use at most {MAX_UNITS} units."
        )
    names = unit_names(net.sizes) if names is None else names
    if tuple(map(len, names)) != net.sizes:
        raise ValueError(f"The network's sizes are {net.sizes}; give that many names in each list.")
    tallest = max(net.sizes)
    ax = style.axes_or_new(ax, (1.4 + 1.9 * len(net.sizes), 3.6 if tallest <= 3 else 4.8))
    spots = [
        np.column_stack([np.full(size, column), 1 - (np.arange(size) + 0.5) / size])
        for column, size in enumerate(net.sizes)
    ]
    weights = np.concatenate([layer.weights.ravel() for layer in net.layers])
    largest = np.abs(weights[np.isfinite(weights)]).max(initial=0) or 1
    for layer, before, after in zip(net.layers, spots, spots[1:], strict=False):
        _draw_weights(ax, layer, before, after, largest)
    for layer_or_none, column, column_names in zip([None, *net.layers], spots, names, strict=True):
        _draw_units(ax, layer_or_none, column, column_names)
    ax.set(xlim=(-0.3, len(net.layers) + 0.3), ylim=(-0.12, 1))
    ax.set_axis_off()
    style.label(ax, title or f"A {'-'.join(map(str, net.sizes))} network (dashed: negative weight)")
    return ax


def _draw_weights(ax: Axes, layer: Layer, before: Array, after: Array, largest: float) -> None:
    pairs = [(start, end) for start in before for end in after]
    weights = layer.weights.ravel()
    numbered = max(layer.weights.shape) <= MAX_NUMBERED_UNITS
    ax.add_collection(
        LineCollection(
            [np.array(pair) for pair in pairs],
            linewidths=0.4 + (3.6 if numbered else 2.2) * np.nan_to_num(abs(weights) / largest),
            # A negative weight pulls its unit toward 0, and a positive one toward 1.
            colors=[style.class_colour(int(w > 0)) if w else GREY for w in weights],
            linestyles=["--" if weight < 0 else "-" for weight in weights],
            gid="weights",
        )
    )
    if numbered:
        along = 0.5 if 1 in layer.weights.shape else 0.35  # clear of where the lines cross
        for (start, end), weight in zip(pairs, weights, strict=True):
            x, y = start + along * (end - start)
            ax.text(x, y, _number(weight), ha="center", va="center", bbox=_BOX, gid="weight")


def _draw_units(ax: Axes, layer: Layer | None, spots: Array, names: Sequence[str]) -> None:
    width = min(46, 190 / len(spots))  # of a circle, in points
    fill = "white" if layer else "#E8E8E8"
    across, up = spots.T
    ax.scatter(across, up, s=width**2, c=fill, edgecolors=INK, linewidths=1.5, zorder=3)
    for unit, (x, y, name) in enumerate(zip(across, up, names, strict=True)):
        if width > 18:
            size = min(12, 1.3 * width / max(len(name), 3))
            ax.text(x, y, name, ha="center", va="center", fontsize=size, parse_math=False)
        if layer and len(spots) <= MAX_NUMBERED_UNITS:
            ax.annotate(
                f"bias {_number(layer.bias[unit])}", (x, y), xytext=(0, -width / 2 - 4),
                textcoords="offset points", ha="center", va="top", fontsize=11, bbox=_BOX,
                gid="bias",
            )  # fmt: skip
    kind = layer.activation.name if layer else "inputs"
    ax.text(spots[0, 0], -0.1, kind, ha="center", color="#555555", parse_math=False)


def _number(value: float) -> str:
    return f"{float(show_value(value, 2)):g}".replace("-", "−")
