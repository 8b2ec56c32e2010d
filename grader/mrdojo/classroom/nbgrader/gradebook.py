"""Writes automatic marks into an nbgrader gradebook, and leaves manual ones as they are."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import SAWarning, SQLAlchemyError

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course
from mrdojo.checks.results import LEVELS
from mrdojo.classroom.grades import ClassResults, Grade
from mrdojo.classroom.intake.limits import NOTEBOOK_BYTES
from mrdojo.classroom.nbgrader.graded import graded_notebook, points_in_cell
from mrdojo.errors import UserError
from mrdojo.saving import save

# `nbgrader release_feedback` needs these beside the feedback, to know whose it is.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


@contextmanager
def opened(url: str) -> Iterator[Any]:
    try:
        # SQLAlchemy warns about nbgrader's own code, which an instructor can do nothing about.
        quietly = warnings.catch_warnings(action="ignore", category=SAWarning)
        with quietly, Gradebook(url, "mrdojo") as book:
            yield book
    except SQLAlchemyError as error:
        name = url.removeprefix("sqlite:///")
        raise UserError(f"{name}: cannot be used: {getattr(error, 'orig', error)}") from None


def require_assignments(path: Path, challenges: list[Challenge]) -> None:
    with opened(f"sqlite:///{path.absolute()}") as book:
        for challenge in challenges:
            try:
                for level in LEVELS:
                    book.find_grade_cell(level, challenge.name, challenge.id)
            except MissingEntry:
                raise UserError(
                    f"{path}: has no mrdojo assignment {challenge.id}. Run `nbgrader "
                    f"generate_assignment {challenge.id}` in the exported course"
                ) from None


def write(path: Path, results: ClassResults, course: Course) -> list[str]:
    """Enter the marks, and write the notebooks that `nbgrader generate_feedback` reads."""
    names = {challenge.id: challenge.name for challenge in results.challenges}
    marked = [grade for grade in results.all_grades if grade.levels or grade.override is not None]
    with opened(f"sqlite:///{path.absolute()}") as book:
        for grade in marked:
            _enter(book, grade, names[grade.challenge], late_percent(grade, course))
        for grade in results.all_grades:
            if grade.held:
                _flag(book, grade, names[grade.challenge])
        unlike = [each.id for each in results.challenges if not _has_shares_of(course, book, each)]
    notes = [f"Entered {len(marked)} marks in {path}. Manual grades were kept."]
    if unlike:
        notes.append(
            f"The test cells of {', '.join(unlike)} share the points otherwise than the course "
            "file does, so nbgrader's marks differ from grades.csv. Change the cells' points in "
            "the source notebook, run `nbgrader generate_assignment --force`, and grade again."
        )
    for grade in marked:
        if fault := _write_notebook(path.parent, grade, f"{names[grade.challenge]}.ipynb"):
            notes.append(f"nbgrader has no feedback for {grade.student.id}: {fault}.")
    if unmarked := {g.student.id for g in results.all_grades if g.held or g.excused}:
        notes.append(
            "nbgrader knows neither held nor excused marks, and `nbgrader export` gives a number "
            f"for them all the same: {', '.join(sorted(unmarked))}."
        )
    return notes


def _has_shares_of(course: Course, book: Any, challenge: Challenge) -> bool:
    cells = [book.find_grade_cell(level, challenge.name, challenge.id) for level in LEVELS]
    total = sum(cell.max_score for cell in cells)
    wanted = {level: course.file.shares.worth(level, total) for level in LEVELS}
    return all(abs(cell.max_score - wanted[cell.name]) < 0.005 for cell in cells)


def late_percent(grade: Grade, course: Course) -> float | None:
    """None leaves the penalty to nbgrader, as in a course that has no late rule."""
    if grade.override is not None:
        return 0
    return grade.lateness.percent if course.file.late.has_penalty else None


def enter_penalty(submitted_notebook: Any, percent: float | None) -> None:
    if percent is not None:
        cells = [cell for cell in submitted_notebook.grades if cell.name in LEVELS]
        earned = sum(cell.auto_score or 0 for cell in cells)
        kept = round(earned * (1 - percent / 100), 2) if percent else earned
        submitted_notebook.late_submission_penalty = round(earned - kept, 4)


def _enter(book: Any, grade: Grade, notebook: str, percent: float | None) -> None:
    student, handed_in = grade.student.id, grade.lateness.handed_in
    when = {"timestamp": handed_in.astimezone(UTC).replace(tzinfo=None)} if handed_in else {}
    book.update_or_create_student(student)
    book.update_or_create_submission(grade.challenge, student, **when)
    for level in LEVELS:
        entry = book.find_grade(level, notebook, grade.challenge, student)
        entry.auto_score = points_in_cell(grade, level, entry.max_score)
        entry.needs_manual_grade = False
    enter_penalty(book.find_submission_notebook(notebook, grade.challenge, student), percent)
    book.db.commit()


def _flag(book: Any, grade: Grade, notebook: str) -> None:
    """A mark from an earlier run must not pass for a final one."""
    with suppress(MissingEntry):
        for level in LEVELS:
            entry = book.find_grade(level, notebook, grade.challenge, grade.student.id)
            entry.needs_manual_grade = entry.manual_score is None
        book.db.commit()


def _write_notebook(root: Path, grade: Grade, name: str) -> str:
    """Gives the reason if it cannot be written."""
    work = root / "submitted" / grade.student.id / grade.challenge
    released = root / "release" / grade.challenge / name
    if grade.student.platform != "nbgrader" or not work.is_dir():
        return ""
    if not released.is_file():
        return f"{released} is missing"
    submitted = nbformat.v4.new_notebook()
    if (work / name).exists():
        try:
            submitted = nbformat.reads(_plain_file(work / name).decode(), as_version=4)
        except Exception:  # nbformat raises errors of many kinds for a damaged notebook.
            return f"{work / name} cannot be read"
    folder = root / "autograded" / grade.student.id / grade.challenge
    save(folder / name, nbformat.writes(graded_notebook(released, submitted, grade)).encode())
    for receipt in _RECEIPTS:
        if content := _plain_file(work / receipt):
            save(folder / receipt, content)
    return ""


def _plain_file(path: Path) -> bytes:
    """A student's file, or nothing for a link or one that is too large."""
    is_plain = path.is_file() and not path.is_symlink() and path.stat().st_size <= NOTEBOOK_BYTES
    return path.read_bytes() if is_plain else b""
