"""Reads a gradebook without nbgrader, which may not be installed and writes to what it opens."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mrdojo.checks.results import LEVELS
from mrdojo.classroom.late import DueDates
from mrdojo.errors import UserError

_DUE_DATES = "SELECT name, duedate FROM assignment WHERE duedate IS NOT NULL"
_EXTENSIONS = """
    SELECT name, student_id, extension FROM submitted_assignment
    JOIN assignment ON assignment.id = assignment_id WHERE extension IS NOT NULL
"""
_CELLS = """
    SELECT assignment.name, base_cell.id, base_cell.name,
        COALESCE(grade_cells.max_score, task_cells.max_score) AS points
    FROM base_cell
    JOIN notebook ON notebook.id = base_cell.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN grade_cells ON grade_cells.id = base_cell.id
    LEFT JOIN task_cells ON task_cells.id = base_cell.id
    WHERE points IS NOT NULL
"""
_SCORES = """
    SELECT cell_id, student_id, auto_score, manual_score, extra_credit, late_submission_penalty
    FROM grade
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def _rows(gradebook: Path, query: str) -> list[Any]:
    if not gradebook.is_file():
        raise UserError(f"{gradebook}: no such gradebook; `nbgrader generate_assignment` makes it")
    try:
        with closing(sqlite3.connect(f"{gradebook.resolve().as_uri()}?mode=ro", uri=True)) as book:
            return book.execute(query).fetchall()
    except sqlite3.Error as error:
        raise UserError(f"{gradebook}: cannot be read: {error}") from None


def read_due_dates(gradebook: Path) -> DueDates:
    dates = DueDates()
    for name, due in _rows(gradebook, _DUE_DATES):
        dates.due[name] = datetime.fromisoformat(due).replace(tzinfo=UTC)
    for name, student, length in _rows(gradebook, _EXTENSIONS):
        # A length of time is stored as the date that long after the start of 1970.
        dates.extensions[name, student] = datetime.fromisoformat(length) - datetime(1970, 1, 1)
    return dates


@dataclass
class MarkedByHand:
    """What the instructor has entered in nbgrader for one student's assignment."""

    share_of_tests: float | None = None  # Of the test cells' points, if one has a manual grade.
    points: float = 0  # For the answers that are marked by hand, with any extra credit.
    is_waiting: bool = False  # Whether one of those answers has no grade yet.
    own_penalty: float = 0  # For lateness, as the gradebook has it.


class ManualGrades:
    def __init__(self, gradebook: Path) -> None:
        # For each assignment, its cells that carry points.
        self._cells: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        for assignment, *cell in _rows(gradebook, _CELLS):
            self._cells[assignment].append(tuple(cell))
        self._scores = {(cell, who): rest for cell, who, *rest in _rows(gradebook, _SCORES)}

    def maximum(self, assignment: str) -> float:
        """Of the answers that are marked by hand."""
        return sum(points for _, name, points in self._cells[assignment] if name not in LEVELS)

    def of(self, assignment: str, student: str) -> MarkedByHand:
        found = MarkedByHand()
        tests = tests_maximum = 0.0
        has_manual_test = False
        for cell, name, points in self._cells[assignment]:
            if (cell, student) not in self._scores:
                continue
            auto, manual, extra_credit, penalty = self._scores[cell, student]
            score = auto if manual is None else manual
            found.points += extra_credit or 0
            found.own_penalty = max(found.own_penalty, penalty or 0)
            if name in LEVELS:
                tests, tests_maximum = tests + (score or 0), tests_maximum + points
                has_manual_test = has_manual_test or manual is not None
            else:
                found.points += score or 0
                found.is_waiting = found.is_waiting or score is None
        if has_manual_test and tests_maximum:
            found.share_of_tests = tests / tests_maximum
        return found
