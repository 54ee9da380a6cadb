"""Each lesson on a fresh kernel, worked through as a learner would."""

import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell
from notebook_rules import code_cells

from course_utils import exercise
from course_utils.install.saving import drop_widget_views
from tools.notebooks import LESSONS, execute, read


def shown(cell):
    return [output.get("text") or output.data["text/plain"] for output in cell.outputs]


def paste_solution(cell):
    """Put the printed solution above the cell's check. Says whether this is an exercise."""
    check = re.search(r'^exercise\("([^"]+)"\)\.check\(.*', cell.source, re.MULTILINE | re.DOTALL)
    if check:
        cell.source = f"{exercise(check[1]).solution().code}\n{check[0]}"
    return bool(check)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_solutions_pass_in_place_and_change_no_other_cell(path):
    notebook = read(path)
    saved = deepcopy(code_cells(notebook))
    exercises = [paste_solution(cell) for cell in code_cells(notebook)]
    notebook.cells.append(new_code_cell("import sys; 'tensorflow' in sys.modules"))
    drop_widget_views(execute(notebook))  # as saving does
    *cells, loaded_tensorflow = code_cells(notebook)
    for cell, before, is_exercise in zip(cells, saved, exercises, strict=True):
        if is_exercise:
            assert shown(cell)[-1].startswith("Correct."), cell.source
        else:
            assert shown(cell) == shown(before), cell.source
    assert shown(loaded_tensorflow) == [str(path.name >= "06")]
