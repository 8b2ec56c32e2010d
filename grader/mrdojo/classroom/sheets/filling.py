"""Puts each mark in its student's row, and says what it left alone and why."""

import html
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from mrdojo.classroom.intake.records import Student
from mrdojo.classroom.sheets.gradebook import Entry, Gradebook
from mrdojo.classroom.sheets.table import Row, Table, decimal_mark, number
from mrdojo.escaping import printable

# These words show which part of a comment a later run may replace.
_COMMENT = "Automatic marks: {} See the feedback file."
_OWN_COMMENT = re.compile(_COMMENT.replace(".", r"\.").format(".*?"), re.DOTALL)


@dataclass(frozen=True)
class Mark:
    """A student's total. A score of None leaves the student's row as it is."""

    student: Student
    score: float | None
    max_score: float
    why_none: str = ""
    excused: bool = False
    comment: str = ""  # For the student, where the sheet has a column for that.


@dataclass(frozen=True)
class Filled:
    content: bytes
    notes: list[str]


class Sheet:
    def __init__(self, table: Table, gradebook: Gradebook, original: bytes) -> None:
        self.original = original
        self.entries = gradebook.entries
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

        changes: list[tuple[Row, dict[int, str]]] = []
        entered = []
        row_notes = []
        for entry in self._book.entries:
            claimants = claims.get(entry.row.line, [])
            if reason := _reason_to_leave(entry, claimants, self.platform):
                row_notes.append(f"{entry.label}: left unchanged: {reason}.")
                continue
            entered.append(claimants[0])
            cells = self._comment_cell(entry, claimants[0])
            old, new = entry.row[self._book.column], self._grade(claimants[0])
            if claimants[0].excused or number(old) != number(new):
                cells[self._book.column] = new
                if old not in ("", "-"):
                    row_notes.append(f"{entry.label}: replaced the grade {old} with {new}.")
            changes.append((entry.row, cells))

        summary = f'Filled {len(entered)} of {len(self._book.entries)} rows of "{self.column}".'
        notes = [summary, *self._scale_notes(entered), *homeless, *row_notes]
        if self._table.delimiter == "\t":
            notes.append("The sheet has tabs between its cells. Save the filled copy as CSV first.")
        # Both platforms expect UTF-8, whatever a spreadsheet has made of their file since. With a
        # byte order mark, the spreadsheet reads that too.
        encoding = "utf-8" if self._table.encoding == "utf-8" else "utf-8-sig"
        return Filled(self._table.replaced(changes).encode(encoding), list(map(printable, notes)))

    def entry_of(self, student: Student) -> Entry | None:
        found = self._entry_for(student)
        return found if isinstance(found, Entry) else None

    def scaled(self, score: float, max_score: float) -> tuple[float, float]:
        """A mark as it goes into the sheet, and what it is then out of."""
        grade, maximum = Decimal(str(score)), self._book.maximum
        if maximum:
            grade = grade * maximum / Decimal(str(max_score))
        return float(grade.quantize(Decimal("0.01"), ROUND_HALF_UP)), float(maximum or max_score)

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
        if mark.score is None:
            return "EX"  # Only an excused student's row is filled without a score.
        grade, _ = self.scaled(mark.score, mark.max_score)
        return f"{grade:.2f}".replace(".", self._decimal_mark)

    def _comment_cell(self, entry: Entry, mark: Mark) -> dict[int, str]:
        """Whatever the instructor wrote there stays."""
        column = self._book.comments_column
        if column is None or not mark.comment:
            return {}
        ours = _COMMENT.format(html.escape(mark.comment, quote=False))  # Moodle takes it as HTML.
        text, found = _OWN_COMMENT.subn(lambda _: ours, entry.row[column], count=1)
        return {column: text if found else f"{text} {ours}".strip()}

    def _scale_notes(self, entered: list[Mark]) -> list[str]:
        maximum = self._book.maximum
        totals = sorted({mark.max_score for mark in entered if not mark.excused})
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


def _reason_to_leave(entry: Entry, claimants: list[Mark], platform: str) -> str:
    if not claimants:
        return "no submission"
    if len(claimants) > 1:
        return "several submissions match: " + ", ".join(mark.student.id for mark in claimants)
    mark = claimants[0]
    if mark.excused:
        return entry.closed if platform == "canvas" else "excused; exclude this grade in Moodle"
    if mark.score is None:
        return f"no mark ({mark.why_none})" if mark.why_none else "no mark"
    if not (0 <= mark.score < math.inf and 0 < mark.max_score < math.inf):
        return f"{mark.score:g} out of {mark.max_score:g} is not a mark"
    if entry.closed:
        return f"{entry.closed} (the mark is {mark.score:g} of {mark.max_score:g})"
    return ""


def _bears_name(name: str, entry: Entry) -> bool:
    """Moodle drops punctuation from a folder's name, and some sites add the login."""
    if not entry.names:
        return True
    for known_as in filter(None, entry.names):
        # Excel saves a letter that its encoding lacks as "?", so such a word tells nothing.
        legible = _words(" ".join(word for word in known_as.split() if "?" not in word))
        if legible <= _words(name) and (legible or "?" in known_as):
            return True
    return False


def _words(name: str) -> set[str]:
    return set(re.sub(r"[^\w\s]", "", name.replace("_", " ")).casefold().split())
