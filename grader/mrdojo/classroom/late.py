"""How late each job is, from the little that each platform tells."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from mrdojo.catalog.course import Late
from mrdojo.classroom.marks import Grade, Lateness
from mrdojo.classroom.platforms import moodle
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.students import Submission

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
_AS_LATE_AS_BEFORE = (
    f"New work is as late as the work that it replaces. {_SAY_HOW_LATE} if it should not be"
)
_DEDUCTS_AGAIN = (
    "{0} takes its own late penalty off an imported grade. If the course has a late policy in "
    "{0}, remove that or the [late] rule, or these students lose marks twice"
)
_DRAFT = "Moodle lists this work as a draft that was not submitted. It was graded all the same"


@dataclass
class DueDates:
    """What nbgrader or Gradescope knows. Only nbgrader's assignments have names."""

    due: dict[str | None, datetime] = field(default_factory=dict)
    # By the assignment and the student's id.
    extensions: dict[tuple[str | None, str], timedelta] = field(default_factory=dict)


class LateRule:
    """Applies the course's [late] rule, and gathers notes on where it could not."""

    def __init__(self, rule: Late, dates: DueDates, sheet: Sheet | None = None) -> None:
        self._rule, self._dates, self._sheet = rule, dates, sheet
        self._noted: dict[str, set[str]] = {}

    def lateness_of(self, grade: Grade) -> Lateness:
        if not (grade.job and (work := grade.submission)):
            return Lateness()
        if self._moodle_status(grade, work).casefold().startswith("draft"):
            self._note(_DRAFT, grade)
        if (days := grade.adjustment.days_late) is not None:
            lateness = Lateness(self._due(grade, work), work.handed_in, days=days)
        else:
            lateness = self._with_replaced_work(grade, work)
        percent = self._rule.percent_lost(lateness.days)
        if percent and self._sheet:
            self._note(_DEDUCTS_AGAIN.format(self._sheet.platform.title()), grade)
        return replace(
            lateness,
            percent=percent,
            past_cutoff=self._rule.cuts_off(lateness.days),
            unclear=lateness.unclear if self._rule.has_penalty else "",
        )

    def notes(self) -> list[str]:
        return [f"{note}: {', '.join(sorted(ids))}." for note, ids in sorted(self._noted.items())]

    def _with_replaced_work(self, grade: Grade, work: Submission) -> Lateness:
        """New work is never less late than the work that it replaces."""
        own = self._as_told(grade, work)
        # The instructor who picks one of a platform's uploads picks its lateness too.
        is_picked = work.chosen_file and own is not None
        replaced = [] if is_picked else grade.sender.work_before(work)
        latest = own or Lateness(handed_in=work.handed_in)
        for earlier in replaced:
            before = self._as_told(grade, earlier)
            if before and (before.unclear or before.days > latest.days) and not latest.unclear:
                latest = replace(before, of_replaced_work=True)

        if latest.of_replaced_work and self._rule.has_penalty:
            self._note(_AS_LATE_AS_BEFORE, grade)
        elif own is None and self._rule.has_penalty:
            self._note(_NO_DUE_DATE if work.handed_in else _NOT_KNOWN, grade)
        if latest.days and latest.late_by is None and self._rule.depends_on_how_late:
            self._note(_ONE_DAY, grade)
        return latest

    def _as_told(self, grade: Grade, work: Submission) -> Lateness | None:
        """What the platform tells of one submission, or None if it tells nothing."""
        known = Lateness(self._due(grade, work), work.handed_in)
        if known.due and known.handed_in:
            return self._delayed(known, known.handed_in - known.due)
        if status := self._moodle_status(grade, work):
            return self._from_moodle(known, status, grade.adjustment.due)
        if work.marked_late and grade.adjustment.due:
            unclear = "the work is marked late, and nothing tells if it met its new date"
            return replace(known, unclear=unclear)
        if work.platform == "canvas":
            return replace(known, days=1 if work.marked_late else 0)
        return None

    def _due(self, grade: Grade, work: Submission) -> datetime | None:
        if grade.adjustment.due:
            return grade.adjustment.due
        due = self._rule.due or self._dates.due.get(work.assignment)
        if due is None:
            return None
        return due + self._dates.extensions.get((work.assignment, grade.sender.id), timedelta(0))

    def _delayed(self, known: Lateness, delay: timedelta) -> Lateness:
        return replace(known, late_by=max(delay, timedelta(0)), days=self._rule.days_late(delay))

    def _moodle_status(self, grade: Grade, work: Submission) -> str:
        """Empty for work from elsewhere, and if the worksheet is older than the work."""
        if work.platform != "moodle" or not self._sheet:
            return ""
        entry = self._sheet.entry_of(grade.sender)
        if not entry or entry.status.casefold().startswith("no submission"):
            return ""
        return entry.status

    def _from_moodle(self, known: Lateness, status: str, extended_to: datetime | None) -> Lateness:
        delay = moodle.late_by(status)
        if delay is None:
            unclear = f'Moodle\'s status "{status}" may mean late, but is not in English'
            return replace(known, unclear=unclear)
        if not (delay and extended_to):
            return self._delayed(known, delay)
        # Moodle counts from its own date, which is the course's unless Moodle extended it.
        if not self._rule.due or "extension" in status.casefold():
            unclear = "Moodle says how late the work is, but not from which date"
            return replace(known, unclear=unclear)
        return self._delayed(known, self._rule.due + delay - extended_to)

    def _note(self, note: str, grade: Grade) -> None:
        self._noted.setdefault(note, set()).add(grade.student.id)
