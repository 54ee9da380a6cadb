"""Time every public function on a small input, and on one ten times the usual size.

Usage: python -m benchmarks.functions
"""

import io
import tempfile
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np

import course_utils as course
from benchmarks.measure import markdown_table, median_seconds, show_seconds, timed
from benchmarks.peers.cases import USUAL
from benchmarks.peers.keras_model import build
from course_utils import plots

Calls = dict[str, Callable[[], object]]


def drawn(plot: Callable[..., Any], *arguments: Any) -> Callable[[], None]:
    """A call that draws the figure and renders it, as a notebook does."""

    def call() -> None:
        plot(*arguments)
        plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")
        plt.close()

    return call


def shown(function: Callable[..., Any], *arguments: Any, **options: Any) -> Callable[[], object]:
    """A call that builds a widget and its still."""
    return lambda: function(*arguments, **options).saved_output()


def calls(large: bool, folder: Path) -> Calls:
    """Small is XOR on 2-2-1. Large is ten times a lesson's 200 rows, on 2-8-1."""
    rows, scale = (2000, 10) if large else (4, 1)
    X, y = course.point_cloud("moons", rows) if large else course.truth_table("xor")
    model = build(replace(USUAL, sizes=(2, 8, 1)) if large else USUAL)
    run = course.record(model, X, y, epochs=1000)
    failed = course.record(model, X, y, epochs=3).trained_model()
    starts = course.sweep(model, X, y, runs=100, epochs=1000)
    perceptron, separation = course.train_perceptron(X, y), course.separate(X, y)
    path = folder / "rows.csv"
    np.savetxt(path, np.column_stack([X, y]), "%.5g", ",", header="x1,x2,label", comments="")
    counts = np.arange(1, 10 * scale + 1)
    exercise = course.exercise("xor-proof")
    sheet = dict.fromkeys(map("".join, product("01", repeat=4)), separation)
    return {
        "setup": course.setup,
        "truth_table": lambda: course.truth_table("xor"),
        "parity": lambda: course.parity(11 if large else 2),
        "point_cloud": lambda: course.point_cloud("spirals", rows),
        "split_rows": lambda: course.split_rows(X, y, 0.5),
        "extra_inputs": lambda: course.extra_inputs(["x1^2", "x1*x2"])(X),
        "load_table": lambda: course.load_table(path),
        "train_perceptron": lambda: course.train_perceptron(X, y),
        "separate": lambda: course.separate(X, y),
        "Network.predict": lambda: run.network.predict(X),
        "score": lambda: repr(course.score(model, X, y)),
        "table": lambda: repr(course.table({"row": X, "target": y})),
        "exercise, check": lambda: exercise.check(lambda a, b, c: b + c - a),
        "record, 1,000 epochs": lambda: course.record(model, X, y, epochs=1000),
        "sweep, 100 runs": lambda: course.sweep(model, X, y, runs=100, epochs=1000),
        "diagnose": lambda: course.diagnose(failed, X, y),
        "replay": shown(course.replay, run),
        "by_hand": shown(course.by_hand, "xor", hidden=2),
        "playground": shown(course.playground, data=path if large else "xor"),
        "plots.truth_table": drawn(plots.truth_table, X, y),
        "plots.decision_surface": drawn(plots.decision_surface, model, X, y),
        "plots.hidden_space": drawn(plots.hidden_space, model, X, y),
        "plots.network": drawn(plots.network, model),
        "plots.perceptron_steps": drawn(plots.perceptron_steps, perceptron),
        "plots.mistakes": drawn(plots.mistakes, perceptron),
        "plots.losses": drawn(plots.losses, np.repeat(run.losses, scale)),
        "plots.separation": drawn(plots.separation, separation),
        "plots.gate_sheet": drawn(plots.gate_sheet, sheet),
        "plots.graph": drawn(plots.graph, dict.fromkeys(map(str, range(scale)), np.tanh)),
        "plots.loss_surface": drawn(
            plots.loss_surface, lambda a, b: np.mean((X @ [a, b] - y) ** 2), (-1, 1), (-1, 1)
        ),
        "plots.wrong_by_value": drawn(plots.wrong_by_value, counts, counts % 4),
        "plots.search_growth": drawn(plots.search_growth, counts, {"tries": counts**2}),
        "plots.final_losses": drawn(plots.final_losses, starts),
        "plots.gallery": drawn(plots.gallery, starts, X, y),
        "plots.shares": drawn(plots.shares, dict.fromkeys(map(str, range(2 * scale)), starts)),
        "plots.accuracies": drawn(plots.accuracies, {"a": 1 / counts, "b": 0.9 / counts}),
    }


def first_and_later(call: Callable[[], object]) -> list[str]:
    first, _ = timed(call)
    return [show_seconds(first), show_seconds(median_seconds(call, 3 if first < 1 else 1))]


def report() -> str:
    matplotlib.use("agg")
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            {name: first_and_later(call) for name, call in calls(size, Path(folder)).items()}
            for size in (False, True)
        )
    headings = ["Call", "Small", "Small, again", "Large", "Large, again"]
    return markdown_table(headings, [[name, *small[name], *large[name]] for name in small])


if __name__ == "__main__":
    print(report())
