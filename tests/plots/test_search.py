import pytest
from drawn import drawn

from course_utils import plots


def test_wrong_rows_are_unjoined_dots():
    dots = drawn(plots.wrong_by_value([0.5, 0.9, 1], [2, 2, 0]), "wrong")
    assert dots.get_xydata().tolist() == [[0.5, 2], [0.9, 2], [1, 0]]
    assert dots.get_linestyle() == "None"


def test_growth_has_a_named_curve_for_each_method():
    ax = plots.search_growth([2, 3], {"blind": [8, 24], "rule": [2, 4]})
    assert [line.get_xydata().tolist() for line in ax.lines] == [
        [[2, 8], [3, 24]],
        [[2, 2], [3, 4]],
    ]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["blind", "rule"]
    assert ax.get_yscale() == "log"


def test_bad_input():
    with pytest.raises(ValueError, match="one count for each value"):
        plots.wrong_by_value([0, 1], [2])
    with pytest.raises(TypeError, match="no names"):
        plots.search_growth([2, 3], [8, 24])
    with pytest.raises(ValueError, match="positive counts"):
        plots.search_growth([2, 3], {"blind": [0, 24]})
