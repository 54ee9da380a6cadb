"""Curves over the course of training: losses, and a perceptron's mistakes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from course_utils.keras_io import is_keras
from course_utils.keras_io.history import history_losses
from course_utils.network import Run
from course_utils.perceptron import PerceptronRun
from course_utils.plots import style
from course_utils.theme import GREY, WIDE
from course_utils.validation import Array

MAX_UPDATES = 2_000  # a perceptron's loss costs a pass over the rows, so longer runs are sampled

Curve = tuple[Array, Array]  # steps, and the value at each


def losses(
    runs: Any,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    log: bool = False,
    levels: Mapping[str, float] | None = None,
) -> Axes:
    """The loss by epoch of a `Run`, a Keras history or a list, or of several as `{name: run}`.

    `levels` adds named horizontal lines, such as `{"guessing": 0.693}`.
    """
    named = _named(runs)
    curves = {
        ", ".join(filter(None, (name, part))): curve
        for name, run in named.items()
        for part, curve in _loss_curves(run).items()
    }
    ax = style.axes_or_new(ax, WIDE)
    for name, level in (levels or {}).items():
        ax.axhline(level, color=GREY, linewidth=1, linestyle=":", gid="level")
        ax.annotate(
            name, (1, level), xycoords=("axes fraction", "data"), xytext=(4, 0),
            textcoords="offset points", va="center", fontsize=10, parse_math=False,
        )  # fmt: skip
    _draw(ax, curves)
    if log:
        ax.set_yscale("log")
    else:
        ax.update_datalim([(0, 0)])
        ax.autoscale_view()
    first = next(iter(named.values()))
    step, loss = (first.step_name, first.loss_name) if isinstance(first, Run) else ("epoch", "loss")
    style.label(ax, title or _finding(curves), step, f"{loss} (log scale)" if log else loss)
    return ax


def mistakes(runs: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """A perceptron's mistakes in each epoch, or those of several as `{name: run}`."""
    named = _named(runs)
    if not all(hasattr(run, "mistakes") for run in named.values()):
        raise TypeError("Only a perceptron counts mistakes; pass train_perceptron(X, y).")
    ax = style.axes_or_new(ax, WIDE)
    curves = {name: _by_step(run.mistakes, first=1) for name, run in named.items()}
    _draw(ax, curves)
    ax.update_datalim([(1, 0)])
    ax.autoscale_view()
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    style.label(ax, title or "Mistakes in each epoch", "epoch", "mistakes")
    return ax


def _named(runs: Any) -> dict[str, Any]:
    named = {str(k): run for k, run in runs.items()} if isinstance(runs, Mapping) else {"": runs}
    if not named:
        raise ValueError("There is no run to draw; pass at least one.")
    return named


def _loss_curves(run: Any) -> dict[str, Curve]:
    if isinstance(run, PerceptronRun):
        steps = np.unique(np.linspace(0, len(run.updates), MAX_UPDATES + 1).round().astype(int))
        return {"": (steps, run.losses_at(steps))}
    train: Any
    validation: Any
    if isinstance(run, Run):
        train, validation = run.losses, run.validation_losses
    elif is_keras(run, "History"):
        train, validation = history_losses(run)
    else:
        train, validation = run, None
    if validation is None:
        return {"": _by_step(train)}
    steps, values = _by_step(validation)
    every = max(len(train) // len(values), 1)  # more than 1 after fit's validation_freq
    return {"train": _by_step(train), "validation": ((steps + 1) * every - 1, values)}


def _by_step(values: Any, first: int = 0) -> Curve:
    try:
        curve = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        curve = np.empty(0)
    if curve.ndim != 1 or curve.size == 0:
        raise ValueError("These are not losses; pass a Run, fit's history or a list of numbers.")
    return np.arange(len(curve)) + first, curve


def _draw(ax: Axes, curves: Mapping[str, Curve]) -> None:
    lines = style.draw_curves(ax, curves.values())
    for line, (steps, _) in zip(lines, curves.values(), strict=True):
        line.set_marker("o" if len(steps) <= 30 else "")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if any(curves):
        style.legend(ax, lines, list(curves))


def _finding(curves: Mapping[str, Curve]) -> str:
    (_, curve), *others = curves.values()
    if others:
        return "Loss during training"
    if not np.isfinite(curve[-1]):
        return "Training diverged: the loss is no longer a number"
    start, end = (f"{loss:,.0f}" if 100 <= loss < 1e9 else f"{loss:.3g}" for loss in curve[[0, -1]])
    return f"The loss goes from {start} to {end}"
