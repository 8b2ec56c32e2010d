"""A grade sheet from Canvas or Moodle: whose row is whose, and the marks that go back in it."""

import csv
import io
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from mrdojo.classroom.marks import StudentMarks
from mrdojo.classroom.students import Platform, Student
from mrdojo.classroom.tables import Row, Table, decimal_mark, number
from mrdojo.errors import UserError
from mrdojo.escaping import printable


@dataclass(frozen=True)
class Entry:
    """A student's row."""

    row: Row
    name: str
    label: str  # The name and the id, for a message.
    platform_id: str
    other_ids: set[str]  # What an instructor might name this student's folder.
    lasting_id: str  # The same in the sheet of every assignment.
    closed: str = ""  # Why the row takes no grade.
    status: str = ""  # Moodle's word on whether and when the work came.


@dataclass(frozen=True)
class MarkedRow:
    entry: Entry
    marks: StudentMarks
    grade: str  # As it is written in the sheet.


class Sheet(ABC):
    """What the two platforms have in common. Each has a subclass in its own module."""

    platform: Platform

    def __init__(
        self, table: Table, header: Row, column: int, maximum: str, entries: list[Entry]
    ) -> None:
        """`column` takes the grades, which are out of `maximum`."""
        if not entries:
            raise UserError("lists no students")
        self.table, self.header, self.entries = table, header, entries
        self.column_number, self.column = column, header[column]
        self.maximum_as_written, self.maximum = maximum, number(maximum)
        self._by_platform_id: dict[str, list[Entry]] = defaultdict(list)
        self._by_other_id: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_platform_id[entry.platform_id].append(entry)
            for id in {id.casefold() for id in entry.other_ids}:
                self._by_other_id[id].append(entry)
        numbers = [maximum, *(entry.row[column] for entry in entries)]
        self._decimal_mark = next(filter(None, map(decimal_mark, numbers)), ".")

    @abstractmethod
    def student_in(self, entry: Entry) -> Student:
        """A student who is known only from this row."""

    @abstractmethod
    def rows_to_upload(self, marked: list[MarkedRow]) -> list[list[str]]:
        """The header as the platform insists on it, and these rows."""

    @abstractmethod
    def why_not_excused(self, entry: Entry) -> str:
        """Why the sheet cannot excuse this student, or an empty string if it can."""

    @abstractmethod
    def is_for_the_assignment_of(self, other: "Sheet") -> bool:
        """Whether both are sheets of one assignment, though downloaded at different times."""

    @property
    def separator(self) -> str:
        """The one that the platform expects between cells."""
        return ","

    def is_named(self, entry: Entry, name: str) -> bool:
        """Whether work with this row's id and this name is the row's."""
        return True

    def entry_of(self, student: Student) -> Entry | None:
        found = self._entry_or_reason(student)
        return found if isinstance(found, Entry) else None

    def _entry_or_reason(self, student: Student) -> Entry | str:
        """The student's row, or why there is none."""
        if student.platform not in ("canvas", "moodle"):
            by_email = self._by_other_id.get(student.email.casefold())
            entries = by_email or self._by_other_id.get(student.id.casefold(), [])
        elif student.platform != self.platform:
            return f"the work is from {student.platform.title()}, and the sheet is not"
        elif student.platform_id is None:
            return "the download is anonymous; download it again once names are shown"
        else:
            entries = self._by_platform_id.get(student.platform_id, [])
        if len(entries) != 1:
            return f"{len(entries) or 'no'} rows have this id"
        [entry] = entries
        if student.platform == self.platform and not self.is_named(entry, student.name):
            return f"its id is that of {entry.label}, whose name differs (is it group work?)"
        return entry

    def scaled(self, score: float, max_score: float) -> tuple[float, float]:
        """A mark as it goes into the sheet, and what it is then out of."""
        grade = Decimal(str(score))
        if self.maximum:
            grade = grade * self.maximum / Decimal(str(max_score))
        rounded = grade.quantize(Decimal("0.01"), ROUND_HALF_UP)
        return float(rounded), float(self.maximum or max_score)

    def upload(self, students: Sequence[StudentMarks]) -> tuple[bytes, list[str]]:
        """The file to upload, and notes on it.

        It has a row only for a student with a total, because the platform would take any other
        cell of this old export for a new value.
        """
        by_row: dict[int, list[StudentMarks]] = defaultdict(list)
        notes = []
        for marks in students:
            found = self._entry_or_reason(marks.student)
            if isinstance(found, Entry):
                by_row[found.row.number].append(marks)
            else:
                notes.append(f"{marks.student.id}: not entered: {found}.")
        marked = []
        for entry in self.entries:
            if not (claims := by_row[entry.row.number]):
                continue
            if reason := self._reason_to_leave(entry, claims):
                notes.append(f"{entry.label}: left unchanged: {reason}.")
                continue
            old, new = entry.row[self.column_number], self._grade(claims[0])
            if old not in ("", "-") and (number(new) is None or number(old) != number(new)):
                notes.append(f"{entry.label}: replaced the grade {old} with {new}.")
            marked.append(MarkedRow(entry, claims[0], new))

        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(self.rows_to_upload(marked))
        # Both platforms expect UTF-8, whatever a spreadsheet has made of their file since. With a
        # byte order mark, that spreadsheet reads it too.
        encoding = "utf-8" if self.table.encoding == "utf-8" else "utf-8-sig"
        filled = f'Filled {len(marked)} of {len(self.entries)} rows of "{self.column}".'
        notes = [filled, *self._notes_on_scale(marked), *notes]
        return text.getvalue().encode(encoding), list(map(printable, notes))

    def _reason_to_leave(self, entry: Entry, claims: list[StudentMarks]) -> str:
        if len(claims) > 1:
            ids = ", ".join(each.student.id for each in claims)
            return f"several submissions match: {ids}. Use --drop on one, and grade its work again"
        [marks] = claims
        if marks.excused:
            return self.why_not_excused(entry)
        if marks.total is None:
            return f"no mark ({marks.why_no_total})"
        if not (0 <= marks.total < math.inf and 0 < marks.maximum < math.inf):
            return f"{marks.total:g} out of {marks.maximum:g} is not a mark"
        if entry.closed:
            return f"{entry.closed} (the mark is {marks.total:g} of {marks.maximum:g})"
        return ""

    def _grade(self, marks: StudentMarks) -> str:
        if marks.total is None:
            return "EX"  # Only an excused student's row is filled without a total.
        grade, _ = self.scaled(marks.total, marks.maximum)
        return f"{grade:.2f}".replace(".", self._decimal_mark)

    def _notes_on_scale(self, marked: list[MarkedRow]) -> list[str]:
        totals = sorted({row.marks.maximum for row in marked if not row.marks.excused})
        if not self.maximum:
            return [
                f"The sheet gives no maximum above 0, so marks are out of {total:g}, unscaled."
                for total in totals
            ]
        return [
            f"Marks out of {total:g} were scaled to the sheet's maximum of {float(self.maximum):g}."
            for total in totals
            if total != float(self.maximum)
        ]


def check_widths(header: Row, rows: list[Row]) -> None:
    """A row with too many cells has slipped, and a grade would land in the wrong one."""
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise UserError(
                f"row {row.number} has {len(row.cells)} cells, but the header has "
                f"{len(header.cells)}. Download the sheet again"
            )


def listed(header: Row, columns: list[int]) -> str:
    return "".join(f"\n  {header[column]}" for column in columns)
