"""A student's graded notebook, from which nbgrader makes its feedback.

It is the released notebook, with the student's job put in and the marks written into its test
cells, so copied, deleted or edited test cells change nothing.
"""

from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_output

from mrdojo.checks.results import LEVELS, Level
from mrdojo.classroom.grades import Grade
from mrdojo.classroom.nbgrader.cells import cell_points, level_report
from mrdojo.errors import UserError
from mrdojo.escaping import printable


def points_in_cell(grade: Grade, level: Level, worth: float) -> float:
    """An override is shared among the levels as the challenge's points are."""
    if grade.override is not None:
        return round(worth * grade.override / grade.max_score, 4)
    return cell_points(grade.result, level, worth) if grade.result and grade.levels else 0


def graded_notebook(released: Path, submitted: Any, grade: Grade) -> Any:
    notebook = nbformat.read(released, as_version=4)
    answers = {_name_of(cell): cell.source for cell in submitted.cells}
    for cell in notebook.cells:
        name, rules = _name_of(cell), cell.metadata.get("nbgrader", {})
        if name == "job":
            code = next(iter(grade.files().values()), b"").decode(errors="replace")
            lines = [f"%%writefile {released.stem}.py", *code.splitlines()]
            cell.source = printable("\n".join(lines))
        elif rules.get("solution"):  # A question that the instructor added, to mark by hand.
            cell.source = answers.get(name, cell.source)
        elif rules.get("grade") and name not in LEVELS:
            raise UserError(f"the test cell {name} cannot run here; add it to the challenge")
    for level in LEVELS:
        [cell] = (cell for cell in notebook.cells if _name_of(cell) == level)
        points = points_in_cell(grade, level, cell.metadata.nbgrader.points)
        cell.outputs = [
            new_output("stream", name="stdout", text=_report(grade, level)),
            new_output("execute_result", {"text/plain": str(points)}),
        ]
    return notebook


def _report(grade: Grade, level: Level) -> str:
    parts = []
    if level == "correct" and grade.override is not None:
        parts.append(f"Your instructor set the mark to {grade.override:g} of {grade.max_score:g}.")
    if level == "correct" and grade.note:
        parts.append(f"From your instructor: {printable(grade.note)}")
    if grade.result:
        parts.append(level_report(grade.result, level))
    return "\n\n".join(parts)


def _name_of(cell: Any) -> str:
    rules = cell.metadata.get("nbgrader")
    return str(rules.get("grade_id")) if isinstance(rules, dict) else ""
