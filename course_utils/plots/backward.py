"""One row's backward pass, written on the network diagram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_utils.plots import style
from course_utils.plots.diagram import network
from course_utils.scoring import as_network
from course_utils.theme import INK, VIOLET
from course_utils.validation import as_numbers

_BOX = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
_HEIGHTS = (0.75, 0.25)  # where the diagram puts a column of two
_NUDGE = 1e-6


def backward_pass(
    model: Any,
    row: Sequence[float],
    deltas: Sequence[float],
    *,
    ax: Axes | None = None,
    title: str = "One row's backward pass",
) -> Axes:
    """A 2-2-1 network with a row's values, and the `deltas` of h1, h2 and the output going back."""
    net, found = as_network(model), as_numbers(deltas, "deltas")
    if net.sizes != (2, 2, 1) or found.shape != (3,):
        raise ValueError("Give a 2-2-1 network and three deltas: those of h1, h2 and the output.")
    *hidden_deltas, output_delta = found
    inputs, hidden, output = (values[0] for values in net.values([row]))
    first, last = net.layers
    sums, activate = first.sums(inputs), first.activation.function
    own_slopes = (activate(sums + _NUDGE) - activate(sums - _NUDGE)) / (2 * _NUDGE)

    ax = network(net, ax=style.axes_or_new(ax, (10, 5.2)), title=title)
    for text in [text for text in ax.texts if text.get_gid() in ("weight", "bias")]:
        text.remove()
    ax.set(xlim=(-0.2, 2.3), ylim=(-0.12, 1.08))

    _beside(ax, (2.08, 0.5), -1, f"output {_number(output[0])}", INK)
    _beside(ax, (2.08, 0.5), -3, f"delta {_number(output_delta)}", VIOLET)
    for unit, height in enumerate(_HEIGHTS):
        outward = 1 if unit == 0 else -1
        weight = last.weights[unit, 0]
        arriving = output_delta * weight
        _beside(ax, (0, height), outward, f"input {inputs[unit]:zg}", INK)
        _beside(ax, (1, height), outward, f"output {_number(hidden[unit])}", INK)
        working = f"{_number(arriving)} × own slope {_number(own_slopes[unit])}"
        delta = f"{working} = delta {_number(hidden_deltas[unit])}"
        _beside(ax, (1, height), 3 * outward, delta, VIOLET)
        _pass_back(ax, height, outward, weight, arriving)
        for source, start in enumerate(_HEIGHTS):
            slope = f"slope {_number(inputs[source] * hidden_deltas[unit])}"
            _write(ax, (0.3, start + 0.3 * (height - start)), slope, VIOLET)
    return ax


def _pass_back(ax: Axes, height: float, outward: int, weight: float, arriving: float) -> None:
    """An arrow from the output unit to a hidden unit, with what it carries."""
    arrow = {
        "arrowstyle": "-|>,head_width=0.3,head_length=0.6",
        "connectionstyle": f"arc3,rad={0.2 * outward}",
        "color": VIOLET,
        "linewidth": 2,
        "shrinkA": 27,
        "shrinkB": 27,
    }
    ax.annotate("", (1, height), (2, 0.5), arrowprops=arrow, zorder=1)
    carried = f"× weight {_number(weight)}\n= {_number(arriving)}"
    _write(ax, (1.74, 0.5 + 0.3 * outward), carried, VIOLET)


def _beside(ax: Axes, spot: tuple[float, float], lines: int, text: str, colour: str) -> None:
    """Write above a unit, or below it for negative `lines`, so many half-lines from its rim."""
    _write(ax, (spot[0], spot[1] + np.sign(lines) * 0.09 + lines * 0.037), text, colour)


def _write(ax: Axes, spot: tuple[float, float], text: str, colour: str) -> None:
    ax.text(*spot, text, color=colour, ha="center", va="center", size=13, bbox=_BOX, gid="number")


def _number(value: float) -> str:
    return f"{round(value, 4):zg}".replace("-", "−")
