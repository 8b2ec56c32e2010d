"""Puts each mark in its student's row, and says what it left alone and why."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from mrdojo.classroom.intake.records import Student
from mrdojo.classroom.sheets.gradebook import Entry, Gradebook
from mrdojo.classroom.sheets.table import Row, Table, decimal_mark, number
from mrdojo.escaping import printable


@dataclass(frozen=True)
class Mark:
    """A student's total. A score of None leaves the student's row as it is."""

    student: Student
    score: float | None
    max_score: float


@dataclass(frozen=True)
class Filled:
    content: bytes
    notes: list[str]


class Sheet:
    def __init__(self, table: Table, gradebook: Gradebook) -> None:
        self._table = table
        self._book = gradebook
        self.platform = gradebook.platform
        self.column = gradebook.header[gradebook.column]
        self._by_platform_id: dict[str | None, list[Entry]] = {}
        self._by_other_id: dict[str, list[Entry]] = {}
        for entry in gradebook.entries:
            self._by_platform_id.setdefault(entry.platform_id, []).append(entry)
            for id in entry.other_ids:
                self._by_other_id.setdefault(id, []).append(entry)
        grades = [entry.row[gradebook.column] for entry in gradebook.entries]
        marks_in_use = map(decimal_mark, [gradebook.maximum_as_written, *grades])
        self._decimal_mark = next(filter(None, marks_in_use), ".")

    def filled(self, marks: Sequence[Mark]) -> Filled:
        """The sheet's bytes with these marks in them."""
        claims: dict[int, list[Mark]] = {}
        homeless = []
        for mark in marks:
            found = self._entry_for(mark.student)
            if isinstance(found, Entry):
                claims.setdefault(found.row.line, []).append(mark)
            else:
                homeless.append(f"{mark.student.id}: not entered: {found}.")

        changes: list[tuple[Row, str]] = []
        entered = []
        row_notes = []
        for entry in self._book.entries:
            claimants = claims.get(entry.row.line, [])
            if reason := _reason_to_leave(entry, claimants):
                row_notes.append(f"{entry.label}: left unchanged: {reason}.")
                continue
            entered.append(claimants[0])
            old, new = entry.row[self._book.column], self._grade(claimants[0])
            if number(old) != number(new):
                changes.append((entry.row, new))
                if old not in ("", "-"):
                    row_notes.append(f"{entry.label}: replaced the grade {old} with {new}.")

        summary = f'Filled {len(entered)} of {len(self._book.entries)} rows of "{self.column}".'
        notes = [summary, *self._scale_notes(entered), *homeless, *row_notes]
        text = self._table.replaced(self._book.column, changes)
        return Filled(text.encode("utf-8", "surrogateescape"), list(map(printable, notes)))

    def _entry_for(self, student: Student) -> Entry | str:
        """The student's row, or why there is none."""
        if student.platform not in ("canvas", "moodle"):
            entries = self._by_other_id.get(student.email) or self._by_other_id.get(student.id, [])
        elif student.platform != self.platform:
            return f"the work is from {student.platform.title()}, and the sheet is not"
        elif student.platform_id is None:
            return "the download is anonymous; download it again once names are shown"
        else:
            entries = self._by_platform_id.get(student.platform_id, [])
        if len(entries) != 1:
            return f"{len(entries) or 'no'} rows have this id"
        entry = entries[0]
        # Moodle numbers groups and participants separately, so equal ids can be a coincidence.
        if student.platform == self.platform and not _bears_name(student.name, entry):
            return f"its id is that of {entry.label}, whose name differs (is it group work?)"
        return entry

    def _grade(self, mark: Mark) -> str:
        grade = Decimal(str(mark.score))
        if self._book.maximum:
            grade = grade * self._book.maximum / Decimal(str(mark.max_score))
        return str(grade.quantize(Decimal("0.01"), ROUND_HALF_UP)).replace(".", self._decimal_mark)

    def _scale_notes(self, entered: list[Mark]) -> list[str]:
        maximum = self._book.maximum
        totals = sorted({mark.max_score for mark in entered})
        if not maximum:
            return [
                f"The sheet gives no maximum above 0, so marks are out of {total:g}, unscaled."
                for total in totals
            ]
        return [
            f"Marks out of {total:g} were scaled to the sheet's maximum of {float(maximum):g}."
            for total in totals
            if total != float(maximum)
        ]


def _reason_to_leave(entry: Entry, claimants: list[Mark]) -> str:
    if not claimants:
        return "no submission"
    if len(claimants) > 1:
        return "several submissions match: " + ", ".join(mark.student.id for mark in claimants)
    mark = claimants[0]
    if mark.score is None:
        return "no mark"
    if not (0 <= mark.score < math.inf and 0 < mark.max_score < math.inf):
        return f"{mark.score:g} out of {mark.max_score:g} is not a mark"
    return entry.closed and f"{entry.closed} (the mark is {mark.score:g} of {mark.max_score:g})"


def _bears_name(name: str, entry: Entry) -> bool:
    """Moodle drops punctuation from a folder's name, and some sites add the login."""
    if not entry.names:
        return True
    return any(words and words <= _words(name) for words in map(_words, entry.names))


def _words(name: str) -> set[str]:
    return set(re.sub(r"[^\w\s]", "", name.replace("_", " ")).casefold().split())
