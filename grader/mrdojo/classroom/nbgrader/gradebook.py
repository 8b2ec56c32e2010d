"""Writes automatic marks into an nbgrader gradebook, and leaves manual ones as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import SQLAlchemyError

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.results import LEVEL_SHARES
from mrdojo.classroom.grades import ClassResults, Grade
from mrdojo.classroom.nbgrader.cells import cell_points
from mrdojo.errors import UserError


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"{path}: no such gradebook; `nbgrader generate_assignment` makes it")
    try:
        with Gradebook(f"sqlite:///{path.absolute()}", "mrdojo") as book:
            yield book
    except SQLAlchemyError as error:
        raise UserError(f"{path}: cannot be used: {getattr(error, 'orig', error)}") from None


def require_assignments(path: Path, challenges: list[Challenge]) -> None:
    with _opened(path) as book:
        for challenge in challenges:
            try:
                for level in LEVEL_SHARES:
                    book.find_grade_cell(level, challenge.name, challenge.id)
            except MissingEntry:
                raise UserError(
                    f"{path}: has no mrdojo assignment {challenge.id}. Run `nbgrader "
                    f"generate_assignment {challenge.id}` in the exported course"
                ) from None


def write(path: Path, results: ClassResults, has_late_rule: bool) -> list[str]:
    """Without a late rule in the course file, the gradebook keeps its own penalties."""
    names = {challenge.id: challenge.name for challenge in results.challenges}
    marked = [grade for grade in results.all_grades if grade.levels]
    with _opened(path) as book:
        for grade in marked:
            _enter(book, grade, names[grade.challenge], has_late_rule)
    return [f"Entered {len(marked)} marks in {path}. Manual grades were kept."]


def _enter(book: Any, grade: Grade, notebook: str, has_late_rule: bool) -> None:
    student, handed_in = grade.student.id, grade.student.jobs[grade.challenge].submitted_at
    when = {"timestamp": handed_in.astimezone(UTC).replace(tzinfo=None)} if handed_in else {}
    book.update_or_create_student(student)
    book.update_or_create_submission(grade.challenge, student, **when)
    total = 0.0
    for level, points in grade.levels.items():
        entry = book.find_grade(level, notebook, grade.challenge, student)
        entry.auto_score = cell_points(points, level, grade.max_score, entry.max_score)
        entry.needs_manual_grade = False
        total += entry.auto_score
    if has_late_rule:
        submission = book.find_submission_notebook(notebook, grade.challenge, student)
        submission.late_submission_penalty = round(total * grade.lateness.percent / 100, 2)
    book.db.commit()
