"""adjustments.csv: the instructor's decisions. Every run reads it, and none alters it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from mrdojo.catalog.course import Course
from mrdojo.classroom.grades import EXCUSED, OVERRIDDEN, Grade
from mrdojo.classroom.sheets.table import Row, heading, number, read_table
from mrdojo.classroom.tables import Cell, csv_file
from mrdojo.errors import UserError
from mrdojo.saving import create_missing

FILE_NAME = "adjustments.csv"
COLUMNS = ("student", "challenge", "score", "due", "days_late", "file", "note")
_SETTINGS = ("score", "due", "days_late", "file")
# A spreadsheet saves a date in its own way, whichever way it was typed.
_SPREADSHEET_DAYS = ("%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%y")
_SPREADSHEET_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


@dataclass(frozen=True)
class Adjustment:
    """One row. None means that the row leaves the matter open."""

    row: str = ""  # Where it is, to begin an error message with.
    student: str = ""
    challenge: str = ""  # Empty for all of them.
    score: float | str | None = None  # A number, or EXCUSED.
    due: datetime | None = None
    days_late: int | None = None
    file: str | None = None
    note: str = ""
    other_columns: tuple[str, ...] = ()  # The instructor's own, in which this row has something.

    def settle(self, grade: Grade) -> None:
        """Give the instructor the last word on a mark."""
        grade.note = self.note
        if isinstance(self.score, float):
            grade.status, grade.override, grade.detail = OVERRIDDEN, self.score, ""
        elif self.score == EXCUSED:
            grade.status, grade.detail = EXCUSED, ""


@dataclass
class Adjustments:
    by_student: dict[str, list[Adjustment]] = field(default_factory=dict)

    def add(self, new: Adjustment) -> None:
        rows = self.by_student.setdefault(new.student, [])
        for old in (old for old in rows if old.challenge == new.challenge):
            for name in _SETTINGS:
                if len({getattr(old, name), getattr(new, name)} - {None}) > 1:
                    raise UserError(f"{new.row}: gives another {name} than {old.row}; keep one")
        rows.append(new)

    def on(self, student: str, challenge: str) -> Adjustment:
        """All that is decided about one mark. A challenge's own row outranks a row for all."""
        rows = [row for row in self.by_student.get(student, []) if row.challenge in ("", challenge)]
        settings: dict[str, Any] = {}
        for row in sorted(rows, key=lambda row: row.challenge):
            given = {name: getattr(row, name) for name in _SETTINGS}
            settings |= {name: value for name, value in given.items() if value is not None}
        notes = dict.fromkeys(row.note for row in rows if row.note)
        return Adjustment(note="\n".join(notes), **settings)


def create(out: Path, rows: Iterable[dict[str, Cell]] = ()) -> None:
    cells = [[row.get(column) for column in COLUMNS] for row in rows]
    create_missing(out, {FILE_NAME: csv_file(COLUMNS, cells)})


def read_adjustments(out: Path, course: Course) -> list[Adjustment]:
    """The rows, with each student's id as it was typed."""
    path = out / FILE_NAME
    rows = read_table(path).rows if path.exists() else []
    if not rows:
        return []
    header = next((row for row in rows if "student" in _names(row)), None)
    if header is None:
        raise UserError(f"{path}: needs a header with the columns {', '.join(COLUMNS)}")
    names = _names(header)
    for name in filter(None, names):
        is_misspelt = name not in COLUMNS and get_close_matches(name, COLUMNS, cutoff=0.75)
        if is_misspelt or names.count(name) > 1:
            raise UserError(
                f'{path}, row {header.number}: the column "{name}" is misspelt or comes twice. '
                f"The columns are {', '.join(COLUMNS)}"
            )
    adjustments = []
    for row in rows:
        if row.number > header.number and _names(row) != names:
            where = f"{path}, row {row.number}"
            try:
                adjustments.append(replace(_adjustment(names, row, course), row=where))
            except UserError as error:
                raise UserError(f"{where}: {error}") from None
    return adjustments


def refuse_what_does_not_fit(rows: list[Adjustment], points: dict[str, float]) -> None:
    """`points` has the maximum of each challenge of the assignment."""
    for row in rows:
        if row.challenge and row.challenge not in points:
            raise UserError(
                f"{row.row}: {row.challenge} is not in this assignment, which has "
                + ", ".join(points)
            )
        for challenge in [row.challenge] if row.challenge else points:
            if isinstance(row.score, float) and row.score > points[challenge]:
                raise UserError(
                    f"{row.row}: the score {row.score:g} is over the {points[challenge]:g} points "
                    f"of {challenge}. A score is for one challenge, on the scale of grades.csv"
                )


def _names(header: Row) -> list[str]:
    return [re.sub("[ -]", "_", heading(cell)) for cell in header.cells]


def _adjustment(names: list[str], row: Row, course: Course) -> Adjustment:
    cells = {name: row[column] for column, name in enumerate(names) if name and row[column]}
    if len(cells) < sum(1 for cell in row.cells if cell):
        raise UserError("has a cell under no heading. Put quotes around text that has a comma")
    if "student" not in cells:
        raise UserError("names no student")
    others = tuple(name for name in cells if name not in COLUMNS)
    if others and cells.keys().isdisjoint([*_SETTINGS, "note"]):
        raise UserError(f'decides nothing, since "{others[0]}" is none of {", ".join(COLUMNS)}')
    readers: dict[str, Callable[[str], Any]] = {
        "challenge": lambda cell: course.find([cell.replace(" ", "-")])[0].id,
        "score": _score,
        "due": lambda cell: _due(cell, course.file.late.due),
        "days_late": _days,
    }
    values = {name: readers.get(name, str)(cells[name]) for name in COLUMNS if name in cells}
    return Adjustment(**values, other_columns=others)


def _score(cell: str) -> float | str:
    if cell.casefold() in ("ex", EXCUSED):
        return EXCUSED
    score = number(cell)
    if score is None or score < 0:
        raise UserError(f'the score "{cell}" must be a number from 0 up, or the word {EXCUSED}')
    return float(score)


def _days(cell: str) -> int:
    days = number(cell)
    if days is None or not 0 <= days <= 9999 or days != int(days):
        raise UserError(f'days_late is "{cell}", but must be a whole number from 0 to 9999')
    return int(days)


def _due(cell: str, course_due: datetime | None) -> datetime:
    """A day alone lasts until its end. Without a zone, the time is in that of the course."""
    readings = _readings_of(cell.removeprefix("'"))
    if len(readings) != 1:
        problem = "can be read in two ways" if readings else "is not a date"
        raise UserError(
            f'due is "{cell}", which {problem}. Write the year first, as in 2030-03-08T23:59, '
            "which a spreadsheet leaves as it is"
        )
    due = readings.pop()
    if not re.search(r"\d:\d|T\d", cell):
        due = due.replace(hour=23, minute=59, second=59)
    if due.tzinfo:
        return due
    if not course_due:
        raise UserError(f'due is "{cell}", and needs a time zone, as in 2030-03-08T23:59-05:00')
    return due.replace(tzinfo=course_due.tzinfo)


def _readings_of(text: str) -> set[datetime]:
    with suppress(ValueError):
        return {datetime.fromisoformat(text)}
    readings = set()
    for day, time in product(_SPREADSHEET_DAYS, _SPREADSHEET_TIMES):
        with suppress(ValueError):
            readings.add(datetime.strptime(text, day + time))
    return readings
