import pytest
from widgets.browser_side import ask

from course_utils import by_hand


def after(widget, *units):
    ask(widget, units=list(units))
    return widget.state()["scene"]["frames"][0]


@pytest.mark.parametrize("gate", ["and", "or", "nand", "xor"])
@pytest.mark.parametrize("hidden", [0, 2])
def test_the_start_leaves_something_to_do(gate, hidden):
    assert not by_hand(gate, hidden).state()["scene"]["frames"][0]["solved"]


def test_a_sum_of_exactly_zero_gives_zero():
    widget = by_hand("AND")
    assert after(widget, [0.75, 0.75, -0.75])["summary"] == "4 of 4 rows right"
    assert dict(widget.state()["scene"]["table"])["sum"] == [-0.75, 0, 0, 0.75]
    assert after(widget, [1, 1, -2])["verdicts"] == "rrrw"


def test_turning_h2_into_nand_makes_xor():
    widget = by_hand("xor", hidden=2)
    h1, _, output = widget.units
    assert after(widget, h1, [-1, -1, 1.5], output)["solved"]
    assert dict(widget.state()["scene"]["table"])["h2"] == [1, 1, 1, 0]
    assert widget.network.predict([[0, 1], [1, 1]]).tolist() == [1, 0]


def test_its_saved_text_is_steady():
    bundle = by_hand("xor").saved_output()
    assert bundle["text/plain"] == "Sliders for XOR on Network(2-1: step)"
    assert bundle["image/png"].startswith("iVBOR")


@pytest.mark.parametrize(
    ("arguments", "message"), [(["xro"], "no gate called 'xro'"), (["xor", 3], "hidden is 3")]
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        by_hand(*arguments)
