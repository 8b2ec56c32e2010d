"""Grades one upload, and has a whole report ready after every step."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from mrdojo.catalog.course import Course
from mrdojo.classroom.grades import GRADER_ERROR, Grade, Lateness
from mrdojo.classroom.gradescope.checking import Checker, OutOfTime
from mrdojo.classroom.gradescope.report import Section
from mrdojo.classroom.intake import Student

_STOPPED = "The grader was stopped before it had checked this job."
_FAILED = "The grader failed on this job, or its machine ran out of memory. This 0 is not a mark."
_OUT_OF_TIME = "Gradescope's time for this upload ran out before this job had been checked."


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    assignment: _Dates | None = None


class Metadata(msgspec.Struct):
    """The part of submission_metadata.json that decides lateness."""

    created_at: datetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []

    @property
    def extension(self) -> timedelta:
        """How much longer Gradescope gives this student, or anyone in this group."""
        due = self.assignment.due_date if self.assignment else None
        own = [user.assignment.due_date for user in self.users if user.assignment]
        return max([due, *filter(None, own)]) - due if due else timedelta(0)


def read_metadata(path: Path) -> Metadata:
    return msgspec.json.decode(path.read_bytes(), type=Metadata) if path.exists() else Metadata()


def grade_upload(
    student: Student, course: Course, checker: Checker, metadata: Metadata
) -> Iterator[list[Section]]:
    """The report before any job has been checked, and again after each."""
    sections = []
    for challenge in course.chosen:
        grade = Grade(student, challenge.id, course.points_for(challenge))
        if problem := student.problems.get(challenge.id):
            grade.hold(problem)
        elif grade.work:
            grade.lateness = _lateness(course, metadata)
            grade.hold(_STOPPED, GRADER_ERROR)
        sections.append(Section(challenge, grade))
    yield sections

    jobs = [section for section in sections if section.grade.work]
    for section in jobs:
        _mark(section, checker, is_last=section is jobs[-1])
        yield sections


def _lateness(course: Course, metadata: Metadata) -> Lateness:
    rule, handed_in = course.file.late, metadata.created_at
    if not (rule.due and handed_in):
        return Lateness()
    due = rule.due + metadata.extension
    days = rule.days_late(handed_in - due)
    return Lateness(
        due=due,
        handed_in=handed_in,
        late_by=handed_in - due,
        days=days,
        percent=rule.percent_lost(days),
        past_cutoff=rule.cuts_off(days),
    )


def _mark(section: Section, checker: Checker, is_last: bool) -> None:
    grade = section.grade
    try:
        result = checker.check(section.challenge, grade, is_last)
    except OutOfTime:
        grade.hold(_OUT_OF_TIME, GRADER_ERROR)
        return
    if result.status == GRADER_ERROR:
        # The cause may quote a hidden input. Only instructors see what is printed.
        print(f"{grade.challenge}: {' '.join(result.notes)}")
        grade.hold(_FAILED, GRADER_ERROR)
        return
    grade.take(result)
