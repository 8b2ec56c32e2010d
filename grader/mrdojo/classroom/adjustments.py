"""adjustments.csv: the instructor's decisions. Every run reads it, and none alters it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mrdojo.catalog.course import Course, as_id
from mrdojo.catalog.dates import due_date
from mrdojo.classroom.tables import Cell, Row, csv_file, heading, number, read_table
from mrdojo.errors import UserError
from mrdojo.saving import create_missing

FILE_NAME = "adjustments.csv"
COLUMNS = ("student", "challenge", "score", "due", "days_late", "file", "note", "bonus", "work_of")
EXCUSED = "excused"
_SETTINGS = ("score", "due", "days_late", "file", "work_of")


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
    bonus: float = 0  # Points to add, or below 0 to take away.
    work_of: str | None = None  # The student whose submissions are this one's too.
    other_columns: tuple[str, ...] = ()  # The instructor's own, in which this row has something.

    def for_the_upload_of(self, sender: "Adjustment") -> "Adjustment":
        """What is decided about an upload itself holds for all who share it."""
        shared = replace(self, file=sender.file, challenge=sender.challenge)
        if self.due is None and self.days_late is None:
            return replace(shared, due=sender.due, days_late=sender.days_late)
        return shared


def decision_on(challenge: str, rows: list[Adjustment]) -> Adjustment:
    """All that one student's rows decide about one mark.

    A challenge's own row outranks a row for all of them. Bonuses add up, but one in a row for all
    is for the whole assignment, and so is not part of this.
    """
    rows = [row for row in rows if row.challenge in ("", challenge)]
    settings: dict[str, Any] = {}
    for name in _SETTINGS:
        giving = [row for row in rows if getattr(row, name) is not None]
        giving = [row for row in giving if row.challenge] or giving
        for row in giving:
            if settings.setdefault(name, getattr(row, name)) != getattr(row, name):
                raise UserError(f"{row.row}: gives another {name} than {giving[0].row}; keep one")
        if name == "file" and giving:
            settings["challenge"] = giving[0].challenge  # It says how that path is to be read.
    notes = dict.fromkeys(row.note for row in rows if row.note)
    bonus = sum(row.bonus for row in rows if row.challenge)
    return Adjustment(note="\n".join(notes), bonus=bonus, **settings)


def create(out: Path, rows: Iterable[dict[str, Cell]] = ()) -> None:
    cells = [[row.get(column) for column in COLUMNS] for row in rows]
    create_missing(out, {FILE_NAME: csv_file(COLUMNS, cells)})


def read_adjustments(out: Path, course: Course) -> list[Adjustment]:
    """The rows, with each student's id as it was typed."""
    path = out / FILE_NAME
    if not (path.exists() and (table := read_table(path)).rows):
        return []
    rows = table.rows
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
                if table.separator == ",":
                    _refuse_a_split_number(names, row)
                adjustments.append(replace(_adjustment(names, row, course), row=where))
            except UserError as error:
                raise UserError(f"{where}: {error}") from None
    return adjustments


def refuse_what_does_not_fit(
    rows: list[Adjustment], points: dict[str, float], by_hand: dict[str, float]
) -> None:
    """The two dicts have the maximum of each challenge, and of each part that is marked by hand."""
    maximum = points | by_hand
    for row in rows:
        if row.challenge in by_hand and (row.file or row.due or row.days_late or row.work_of):
            raise UserError(f"{row.row}: {row.challenge} takes only a score, a bonus and a note")
        if row.bonus and row.score == EXCUSED:
            raise UserError(
                f"{row.row}: gives a bonus on work that is excused; keep one of the two"
            )
        if row.challenge and row.challenge not in maximum:
            raise UserError(
                f"{row.row}: {row.challenge} is not in this assignment, which has "
                + ", ".join(maximum)
            )
        for challenge in [row.challenge] if row.challenge else points:
            if isinstance(row.score, float) and row.score > maximum[challenge]:
                raise UserError(
                    f"{row.row}: the score {row.score:g} is over the {maximum[challenge]:g} points "
                    f"of {challenge}. A score is for one challenge, on the scale of grades.csv. "
                    "To go past that, use the bonus column"
                )


def _names(header: Row) -> list[str]:
    return [re.sub("[ -]", "_", heading(cell)) for cell in header.cells]


def _refuse_a_split_number(names: list[str], row: Row) -> None:
    """Without quotes around it, the score 8,5 is read as the two cells 8 and 5."""
    for column, name in enumerate(names):
        whole, decimals = row[column], row[column + 1]
        is_next_to_an_id = names[column + 1 : column + 2] in (["student"], ["work_of"])
        is_split = whole.lstrip("+-").isdigit() and decimals.isdigit() and not is_next_to_an_id
        if name in ("score", "bonus") and is_split:
            raise UserError(
                f"has {whole},{decimals}, which may be one {name} with a decimal comma. If it is, "
                f"write {whole}.{decimals}. If the {name} is {whole}, write {whole}.0"
            )


def _adjustment(names: list[str], row: Row, course: Course) -> Adjustment:
    cells = {name: row[column] for column, name in enumerate(names) if name and row[column]}
    if len(cells) < sum(1 for cell in row.cells if cell):
        raise UserError("has a cell under no heading. Put quotes around text that has a comma")
    if "student" not in cells:
        raise UserError("names no student")
    others = tuple(name for name in cells if name not in COLUMNS)
    if others and cells.keys().isdisjoint([*_SETTINGS, "note", "bonus"]):
        raise UserError(f'decides nothing, since "{others[0]}" is none of {", ".join(COLUMNS)}')
    readers: dict[str, Callable[[str], Any]] = {
        "challenge": lambda cell: _challenge_or_part(cell, course),
        "bonus": _bonus,
        "score": _score,
        "due": lambda cell: due_date(cell, course.file.late.zone),
        "days_late": _days,
    }
    values = {name: readers.get(name, str)(cells[name]) for name in COLUMNS if name in cells}
    return Adjustment(**values, other_columns=others)


def _challenge_or_part(cell: str, course: Course) -> str:
    parts = {as_id(part): part for part in course.file.by_hand}
    return parts.get(as_id(cell)) or course.find([as_id(cell)])[0].id


def _bonus(cell: str) -> float:
    bonus = number(cell.lstrip("'").removeprefix("+").replace("\N{MINUS SIGN}", "-"))
    if bonus is None:
        raise UserError(f'the bonus "{cell}" must be a number of points, such as 2 or -1.5')
    return float(bonus)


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
