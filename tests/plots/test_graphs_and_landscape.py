"""Graphs of functions and maps of the loss show what they are given."""

import math

import numpy as np
import pytest
from drawn import colour_at, drawn

from course_utils import plots


def bowl(a, b):
    return (a - 2) ** 2 + (b + 1) ** 2 + 0.1


def test_a_graph_follows_each_function_under_its_name():
    ax = plots.graph({"$cube": lambda x: np.array([x**3]), "exp": math.exp}, between=(-1, 2))
    ax.figure.canvas.draw()
    (x, cubes), (_, powers) = (line.get_data() for line in ax.lines)
    assert (x[0], x[-1]) == (-1, 2)
    assert cubes == pytest.approx(x**3)
    assert powers == pytest.approx(np.exp(x))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$cube", "exp"]


@pytest.mark.parametrize("log", [False, True])
def test_the_map_is_lightest_where_the_loss_is_lowest(log):
    ax = plots.loss_surface(bowl, (-4, 4), (-3, 3), log=log)
    bottom, near, swapped = (sum(colour_at(ax, at)) for at in [(2, -1), (-0.5, -1), (-1, 2)])
    assert bottom > near > swapped


def test_a_path_runs_from_its_ring_to_its_star_and_does_not_stretch_the_map():
    path = [[-3, 2], [0, 0], [50, -1]]
    given = plots.panels(1)[0]
    ax = plots.loss_surface(bowl, (-4, 4), (-3, 3), {"far": path}, ax=given)
    assert ax is given
    assert drawn(ax, "path").get_xydata().tolist() == path
    assert drawn(ax, "start").get_offsets().tolist() == path[:1]
    assert drawn(ax, "end").get_offsets().tolist() == path[-1:]
    assert (ax.get_xlim(), ax.get_ylim()) == ((-4, 4), (-3, 3))


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("loss", [lambda a, b: 0.25, lambda a, b: 0.25 if a > 0 else math.inf])
def test_flat_and_partly_infinite_surfaces(loss, log):
    levels = drawn(plots.loss_surface(loss, (-1, 1), (-1, 1), log=log), "heights").levels
    assert levels[0] < 0.25 < levels[-1]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.graph(math.exp), "pass named functions"),
        (lambda: plots.graph({"e": math.e}), "not named functions"),
        (lambda: plots.graph({}), "no function"),
        (lambda: plots.graph({"exp": math.exp}, (2, 1)), "a low end and a high end"),
        (lambda: plots.graph({"pair": lambda x: [x, x]}), "return one number"),
        (lambda: plots.graph({"silent": lambda x: None}), "gave None"),
        (lambda: plots.loss_surface([1], (0, 1), (0, 1)), "not a function"),
        (lambda: plots.loss_surface(bowl, (0, 1), (0, 1), {"a": [[1, 2, 3]]}), "two numbers"),
        (lambda: plots.loss_surface(bowl, (0, 1), (0, 1), [[1, 2]]), "no names"),
        (lambda: plots.loss_surface(bowl, (0, 1), (0, 1), resolution=10**5), "2 to 500"),
        (lambda: plots.loss_surface(lambda a, b: math.nan, (0, 1), (0, 1)), "not a finite"),
        (lambda: plots.loss_surface(lambda a, b: a, (0, 1), (0, 1), log=True), "no logarithm"),
    ],
)
def test_bad_input(draw, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw()


def test_notes_name_parts_of_the_map():
    ax = plots.loss_surface(lambda a, b: a * b, (0, 2), (0, 2), notes={"valley": (1, 0.5)})
    assert [(text.get_text(), text.get_position()) for text in ax.texts] == [("valley", (1, 0.5))]
