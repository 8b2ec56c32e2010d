"""Lists a class's marks, each with its work and with what adjustments.csv decides about it."""

from dataclasses import replace

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import BONUS, Course
from mrdojo.classroom.adjustments import (
    EXCUSED,
    Adjustment,
    decision_on,
    refuse_what_does_not_fit,
)
from mrdojo.classroom.marks import ClassMarks, Grade, StudentMarks, new_grade
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.results.record import Record
from mrdojo.classroom.roster import Roster
from mrdojo.classroom.students import Student
from mrdojo.errors import UserError


def list_marks(
    challenges: list[Challenge],
    course: Course,
    record: Record,
    sheet: Sheet | None,
    rows: list[Adjustment],
) -> ClassMarks:
    """A mark for each student and challenge, which is still to be checked."""
    marks = ClassMarks(challenges)
    marks.strays = [file for files in record.strays.values() for file in files]
    if unread := sorted({name for row in rows for name in row.other_columns}):
        marks.notes.append(f"These columns of adjustments.csv are not read: {', '.join(unread)}.")
    decisions = _Decisions(challenges, course, record, sheet, rows)
    students = [each for each in decisions.roster.students if not decisions.is_nobody(each)]
    for student in decisions.roster.without_work:
        own = decisions.rows_of(student)
        has_a_mark = any(row.score is not None or row.bonus or row.work_of for row in own)
        if has_a_mark or any(row.note for row in own):
            students.append(student)
        if not has_a_mark:
            marks.absent.append(f"{student.name} ({student.platform_id})")
    for student in sorted(students, key=lambda student: student.id):
        marks.students.append(StudentMarks(student, decisions.grades_of(student), student.name))
    return marks


class _Decisions:
    def __init__(
        self,
        challenges: list[Challenge],
        course: Course,
        record: Record,
        sheet: Sheet | None,
        rows: list[Adjustment],
    ) -> None:
        self._sheet, self._by_hand = sheet, course.file.by_hand
        self._points = {challenge.id: course.points_for(challenge) for challenge in challenges}
        self._assigned = {*self._points, *record.dropped}
        gone = set(record.dropped) - self._points.keys()
        rows = [row for row in rows if row.challenge not in gone]
        refuse_what_does_not_fit(rows, self._points, self._by_hand)
        self.roster = Roster(record.students, sheet)
        if not sheet:  # Nothing else tells of a partner who handed in nothing.
            for row in rows:
                is_dropped = row.student.casefold() in map(str.casefold, record.dropped)
                if row.work_of and not (self.roster.matches(row.student) or is_dropped):
                    self.roster.add_without_work(Student(row.student, row.student))
        self._rows = self.roster.rows_by_student(rows, record.dropped)
        for row in rows:
            if row.work_of and row.file:
                raise UserError(f"{row.row}: give the file in a row of {row.work_of}, whose it is")
        giving = [row for own in self._rows.values() for row in own if row.work_of]
        self._senders = {row.work_of: self._sender_in(row) for row in giving}

    def _sender_in(self, row: Adjustment) -> Student:
        found = [each for each in self.roster.matches(row.work_of or "") if each.submissions]
        if len(found) != 1:
            raise UserError(
                f'{row.row}: work_of is "{row.work_of}", which is not the id of one student who '
                "has handed in work. Use an id from grades.csv, or the name of their folder"
            )
        return found[0]

    def rows_of(self, student: Student) -> list[Adjustment]:
        return self._rows.get(student.id, [])

    def is_nobody(self, student: Student) -> bool:
        """Whether it is only a folder's name, whose work has been given to those in the sheet."""
        is_in_no_row = self._sheet and not self._sheet.entry_of(student)
        return bool(is_in_no_row and student in self._senders.values())

    def grades_of(self, student: Student) -> list[Grade]:
        rows = self.rows_of(student)
        grades = [self._job_grade(student, challenge, rows) for challenge in self._points]
        # A score in a row for all is for each challenge. Only an excuse is for the parts too.
        for_parts = [row if row.challenge or row.score == EXCUSED else Adjustment() for row in rows]
        documents = _documents_beside(grades)
        for part, points in self._by_hand.items():
            decision = decision_on(part, for_parts)
            grades.append(
                Grade(student, part, points, adjustment=decision, by_hand=True, documents=documents)
            )
        bonus = sum(row.bonus for row in rows if not row.challenge)
        if bonus and len(grades) == 1:
            [grade] = grades
            grade.adjustment = replace(grade.adjustment, bonus=grade.adjustment.bonus + bonus)
        elif bonus:
            decision = Adjustment(score=0, bonus=bonus)
            grades.append(Grade(student, BONUS, 0, adjustment=decision, by_hand=True))
        return grades

    def _job_grade(self, student: Student, challenge: str, rows: list[Adjustment]) -> Grade:
        decision, points = decision_on(challenge, rows), self._points[challenge]
        if not decision.work_of:
            return new_grade(student, challenge, points, decision, self._assigned)
        sender = self._senders[decision.work_of]
        theirs = decision_on(challenge, self.rows_of(sender))
        decision = decision.for_the_upload_of(theirs)
        if decision.score is None and self.is_nobody(sender):
            decision = replace(decision, score=theirs.score)
        grade = new_grade(sender, challenge, points, decision, self._assigned)
        return replace(grade, student=student, partner=sender)


def _documents_beside(grades: list[Grade]) -> tuple[str, ...]:
    """The uploads that came with these jobs, and are no code."""
    unused = [file for grade in grades if grade.submission for file in grade.submission.unused]
    return tuple(sorted({file.origin for file in unused if file.kind in ("document", "text")}))
