"""A learner uses a widget, saves, and comes back another day."""

from base64 import b64decode

import nbformat
import pytest
from browser.controls import control, expect_summary
from browser.jupyter_lab import PATIENCE, run_cell
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=PATIENCE * 1000)
OUTPUTS = "jupyterapp.shell.currentWidget.content.widgets[0].model.outputs"
PICTURE = f"{OUTPUTS}.get(1)?.data['image/png']"


def test_ctrl_s_saves_the_sliders_as_they_stand_and_they_reopen_as_a_still(lab, page):
    before = set(lab.folder.iterdir())
    lab.open_new(page)
    (path,) = set(lab.folder.glob("*.ipynb")) - before
    widget = run_cell(page, "from course_utils import by_hand\nby_hand('and')").locator(".xor")
    control(widget, "The unit: weight of x2").fill("1")
    start = page.wait_for_function(PICTURE).json_value()
    control(widget, "The unit: bias").fill("-1.5")
    expect_summary(widget, "AND: 4 of 4 rows right")
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and path.name in reply.url
    ):
        control(widget, "The unit: bias").press("Control+s")
    expect(control(widget, "The unit: bias")).to_be_focused()
    expect_summary(widget, "AND: 4 of 4 rows right")
    (output,) = nbformat.read(path, 4).cells[0].outputs
    assert (
        b64decode(output.data["image/png"]) == b64decode(page.evaluate(PICTURE)) != b64decode(start)
    )

    (lab.folder / "another_day.ipynb").write_bytes(path.read_bytes())  # so it gets a new kernel
    lab.open(page, "another_day.ipynb")
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()
    expect(page.get_by_text("model not found")).to_have_count(0)
