"""The marks of the last run: remembering them, and saying which have changed and why."""

from mrdojo.classroom.adjustments import EXCUSED
from mrdojo.classroom.marks import MISSING, OVERRIDDEN, ClassMarks, Grade
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.results.record import PastMark, PastMarks, Record


def remember_marks(record: Record, results: ClassMarks, sheet: Sheet | None) -> None:
    record.last_marks = {}
    for marks in results.students:
        student = marks.student
        past = record.last_marks[student.id] = PastMarks(marks.name, platform=student.platform)
        past.marks = {grade.challenge: _past_mark(grade) for grade in marks.grades}
        if sheet and (entry := sheet.entry_of(student)):
            past.lasting_id = entry.lasting_id
        elif student.platform == "canvas":
            past.lasting_id = student.platform_id or ""


def last_result_key(record: Record, grade: Grade) -> str:
    """Where the last run's result is stored, if it was for the same job and points."""
    student = record.last_marks.get(grade.student.id)
    old = student.marks.get(grade.challenge) if student else None
    if old and old.job == _past_mark(grade).job and old.max_score == grade.max_score:
        return old.result_key
    return ""


def last_result_keys(record: Record, challenge: str) -> set[str]:
    marks = [each.marks.get(challenge) for each in record.last_marks.values()]
    return {mark.result_key for mark in marks if mark and mark.result_key}


def _past_mark(grade: Grade) -> PastMark:
    return PastMark(
        score=grade.score,
        max_score=grade.max_score,
        status=grade.status,
        earned=None if grade.held else grade.earned,
        late_percent=grade.lateness.percent,
        job=grade.job.parent.name if grade.job else "",
        result_key=grade.result_key,
        bonus=grade.adjustment.bonus,
    )


def changes(before: dict[str, PastMarks], results: ClassMarks) -> list[str]:
    """A line for each mark that is new, other or gone. A first run has none."""
    if not before:
        return []
    unseen = {
        (student, challenge): mark
        for student, past in before.items()
        for challenge, mark in past.marks.items()
    }
    lines = []
    for grade in results.all_grades:
        old, new = unseen.pop((grade.student.id, grade.challenge), None), _past_mark(grade)
        label = f"{grade.student.id}, {grade.challenge}"
        if old is None:
            lines.append(f"{label}: now {_shown(new)} (new in this assignment)")
        elif _shown(old) != _shown(new):
            reasons = "; ".join(_reasons(old, new, grade))
            lines.append(f"{label}: was {_shown(old)}, now {_shown(new)} ({reasons})")
    for (student, challenge), old in unseen.items():
        lines.append(f"{student}, {challenge}: was {_shown(old)} (no longer in this assignment)")
    return lines


def _shown(mark: PastMark) -> str:
    if mark.score is None:
        return "excused" if mark.status == EXCUSED else "held"
    return f"{mark.score:g} of {mark.max_score:g}"


def _reasons(old: PastMark, new: PastMark, grade: Grade) -> list[str]:
    if old.bonus != new.bonus and not grade.held:
        return [f"its bonus went from {old.bonus:g} to {new.bonus:g}"]
    if grade.by_hand and not grade.held:
        return ["marked in adjustments.csv"]
    if new.status in (OVERRIDDEN, EXCUSED):
        return [f"{new.status} in adjustments.csv"]
    if grade.held:
        return [grade.why_held]
    reasons = []
    if old.status in (OVERRIDDEN, EXCUSED):
        reasons.append("its score in adjustments.csv is gone")
    if old.max_score != new.max_score:
        reasons.append("the challenge's points changed")
    if not (grade.job and grade.submission):
        if old.status != MISSING:
            reasons.append("no job is among the submissions")
    elif old.job != new.job and (old.job or old.earned is None or old.status == MISSING):
        reasons.append(f"the job is now {grade.submission.origin}")
    elif old.earned is None:
        reasons.append("nothing holds it any longer")
    elif old.earned != new.earned and old.max_score == new.max_score:
        reasons.append("the tests, their data, the shares, the limits or the kit changed")
    if round(old.late_percent) != round(new.late_percent):
        reasons.append(f"the late penalty went from {old.late_percent:g}% to {new.late_percent:g}%")
    return reasons or ["the late rule changed, or the old score was typed in"]
