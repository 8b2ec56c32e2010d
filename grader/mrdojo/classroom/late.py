"""How late each job is, from the little that each platform tells."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mrdojo.catalog.course import Late
from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.grades import Grade, Lateness
from mrdojo.classroom.intake import Submitted
from mrdojo.classroom.sheets import Sheet
from mrdojo.classroom.sheets.moodle import late_by
from mrdojo.errors import UserError

_SAY_HOW_LATE = "Give days_late in adjustments.csv"
_NOT_KNOWN = (
    "The [late] rule was not applied where nothing tells when the work came: a plain folder, or "
    f"Moodle without an up-to-date English worksheet as --sheet. {_SAY_HOW_LATE} if it was late"
)
_NO_DUE_DATE = "The [late] rule was not applied, because it has no `due` to compare the times with"
_ONE_DAY = (
    "Canvas marks work as late but does not say how late, so it counted as one day. "
    f"{_SAY_HOW_LATE} if that is wrong"
)
_CANVAS_AGAIN = (
    "Canvas takes its own late penalty off an imported grade. If the course has a late policy in "
    "Canvas, remove that or the [late] rule, or these students lose marks twice"
)
_DRAFT = "Moodle lists this work as a draft that was not submitted. It was graded all the same"


@dataclass
class DueDates:
    """What an nbgrader gradebook knows, by assignment and by assignment and student."""

    due: dict[str | None, datetime] = field(default_factory=dict)
    extensions: dict[tuple[str | None, str], timedelta] = field(default_factory=dict)


def read_due_dates(gradebook: Path) -> DueDates:
    """Read without nbgrader, which may not be installed, and which writes to what it opens."""
    assignments = "SELECT name, duedate FROM assignment WHERE duedate IS NOT NULL"
    extensions = (
        "SELECT name, student_id, extension FROM submitted_assignment "
        "JOIN assignment ON assignment.id = assignment_id WHERE extension IS NOT NULL"
    )
    dates = DueDates()
    try:
        with closing(sqlite3.connect(f"{gradebook.resolve().as_uri()}?mode=ro", uri=True)) as book:
            for name, due in book.execute(assignments):
                dates.due[name] = datetime.fromisoformat(due).replace(tzinfo=UTC)
            for name, student, length in book.execute(extensions):
                # A length of time is stored as the date that long after the start of 1970.
                start = datetime(1970, 1, 1)
                dates.extensions[name, student] = datetime.fromisoformat(length) - start
    except (sqlite3.Error, ValueError) as error:
        raise UserError(f"{gradebook}: its due dates cannot be read: {error}") from None
    return dates


class _CannotTell(Exception):
    """The work is late or may be, and a guess could be wrong by much."""


class LateJudge:
    """Applies the course's rule, and gathers notes on where it could not."""

    def __init__(self, rule: Late, dates: DueDates, sheet: Sheet | None = None) -> None:
        self._rule, self._dates, self._sheet = rule, dates, sheet
        self._noted: dict[str, set[str]] = {}

    def judge(self, grade: Grade, platform: str, adjustment: Adjustment) -> None:
        """`platform` is where this job came from, which for late work may be a plain folder."""
        if not (work := grade.work):
            return
        student = grade.student.id
        known = Lateness(adjustment.due or self._due(work, student), work.submitted_at)
        status = self._moodle_status(grade) if platform == "moodle" else ""
        if status.casefold().startswith("draft"):
            self._note(_DRAFT, student)
        try:
            if adjustment.days_late is not None:
                known = replace(known, days=adjustment.days_late)
            elif known.due and known.handed_in:
                known = self._with_delay(known, known.handed_in - known.due)
            elif status:
                known = self._with_delay(known, self._moodle_delay(status, adjustment))
            elif work.late and adjustment.due:
                raise _CannotTell(
                    "the work is marked late, and nothing tells if it met its new date"
                )
            elif work.late:
                known = replace(known, days=1)
                if self._rule.depends_on_how_late:
                    self._note(_ONE_DAY, student)
            elif platform != "canvas" and self._rule.has_penalty:
                self._note(_NO_DUE_DATE if known.handed_in else _NOT_KNOWN, student)
        except _CannotTell as doubt:
            if self._rule.has_penalty and not grade.held and grade.earned:
                grade.hold(f"{doubt}. {_SAY_HOW_LATE}")
        percent, past_cutoff = self._rule.percent_lost(known.days), self._rule.cuts_off(known.days)
        grade.lateness = replace(known, percent=percent, past_cutoff=past_cutoff)
        if percent and self._sheet and self._sheet.platform == "canvas":
            self._note(_CANVAS_AGAIN, student)

    def notes(self) -> list[str]:
        return [f"{note}: {', '.join(sorted(ids))}." for note, ids in sorted(self._noted.items())]

    def _note(self, note: str, student: str) -> None:
        self._noted.setdefault(note, set()).add(student)

    def _due(self, work: Submitted, student: str) -> datetime | None:
        due = self._rule.due or self._dates.due.get(work.assignment)
        if due is None:
            return None
        return due + self._dates.extensions.get((work.assignment, student), timedelta(0))

    def _with_delay(self, known: Lateness, delay: timedelta) -> Lateness:
        return replace(known, late_by=max(delay, timedelta(0)), days=self._rule.days_late(delay))

    def _moodle_status(self, grade: Grade) -> str:
        """Empty if the worksheet is older than the work."""
        entry = self._sheet.entry_of(grade.student) if self._sheet else None
        if not entry or entry.status.casefold().startswith("no submission"):
            return ""
        return entry.status

    def _moodle_delay(self, status: str, adjustment: Adjustment) -> timedelta:
        delay = late_by(status)
        if delay is None:
            raise _CannotTell(f'Moodle\'s status "{status}" may mean late, but is not in English')
        if not (delay and adjustment.due):
            return delay
        # Moodle counts from its own date, which is the course's unless Moodle extended it.
        if not self._rule.due or "extension" in status.casefold():
            raise _CannotTell("Moodle says how late the work is, but not from which date")
        return self._rule.due + delay - adjustment.due
