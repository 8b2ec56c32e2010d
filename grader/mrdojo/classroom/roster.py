"""Who is who: one student may have several ids, in downloads, the sheet and adjustments.csv."""

from collections import defaultdict
from collections.abc import Collection
from difflib import get_close_matches

from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.students import Student
from mrdojo.classroom.tables import cell_text
from mrdojo.errors import UserError


class Roster:
    """The students who have handed in work, and those who are only in the sheet."""

    def __init__(self, students: list[Student], sheet: Sheet | None) -> None:
        self._sheet = sheet
        self._with_work = {student.id: student for student in students}
        self._by_any_id: dict[str, list[Student]] = defaultdict(list)
        self._by_row: dict[int, Student] = {}
        for student in students:
            self._index(student, self.ids_of(student))
            if sheet and (entry := sheet.entry_of(student)):
                self._by_row[entry.row.number] = student
        self.without_work: list[Student] = []
        for entry in sheet.entries if sheet else []:
            if sheet and entry.row.number not in self._by_row:
                student = sheet.student_in(entry)
                self.without_work.append(student)
                self._index(student, {student.id, entry.platform_id, *entry.other_ids})

    def add_without_work(self, student: Student) -> None:
        self._index(student, {student.id})
        self.without_work.append(student)

    def ids_of(self, student: Student) -> set[str]:
        ids = {student.id, cell_text(student.id), student.platform_id or "", student.email}
        if self._sheet and (entry := self._sheet.entry_of(student)):
            ids |= entry.other_ids
        return {id.casefold() for id in ids if id}

    def _index(self, student: Student, ids: set[str]) -> None:
        for id in {id.casefold() for id in ids if id}:
            self._by_any_id[id].append(student)

    def matches(self, id: str) -> list[Student]:
        """Those whom the instructor may mean by this id."""
        if id in self._with_work:
            return [self._with_work[id]]
        return self._by_any_id.get(id.casefold(), [])

    def enrol(self, arrival: Student) -> Student:
        """The student of the class who has just handed in this work. They may be a new one."""
        entry = self._sheet.entry_of(arrival) if self._sheet else None
        student = self._with_work.get(arrival.id) or self._with_number_of(arrival)
        student = student or (self._by_row.get(entry.row.number) if entry else None)
        if not student:
            student = Student(arrival.id, arrival.name)
        # Work that came by e-mail does not take away the student's place on the platform.
        if arrival.platform != "folder":
            self._with_work.pop(student.id, None)
            student.id, student.name, student.email = arrival.id, arrival.name, arrival.email
            student.platform, student.platform_id = arrival.platform, arrival.platform_id
            student.last_upload = arrival.last_upload
        self._with_work[student.id] = student
        if entry:
            self._by_row[entry.row.number] = student
        return student

    def _with_number_of(self, arrival: Student) -> Student | None:
        """An id from Canvas has the student's name in it, and a name can change."""
        if arrival.platform != "canvas" or not arrival.platform_id:
            return None
        for student in self._by_any_id.get(arrival.platform_id, []):
            is_same = (student.platform, student.platform_id) == ("canvas", arrival.platform_id)
            if is_same and student.id in self._with_work:
                return student
        return None

    @property
    def students(self) -> list[Student]:
        """Those who have handed in work, by id."""
        return [self._with_work[id] for id in sorted(self._with_work)]

    def rows_by_student(
        self, rows: list[Adjustment], dropped: Collection[str]
    ) -> dict[str, list[Adjustment]]:
        """The rows under the ids of grades.csv. Those of students who were dropped lie unused."""
        by_student = defaultdict(list)
        dropped = {id.casefold() for id in dropped}
        for row in rows:
            found = self.matches(row.student)
            has_work = any(student.id in self._with_work for student in found)
            if row.student.casefold() in dropped and not has_work:
                continue
            if len(found) == 1:
                by_student[found[0].id].append(row)
            elif found:
                ids = " or ".join(student.id for student in found)
                raise UserError(f'{row.row}: "{row.student}" could be {ids}. Write one of those')
            else:
                close = get_close_matches(row.student, self._with_work, n=1)
                advice = f"Did you mean {close[0]}?" if close else "Use an id from grades.csv."
                raise UserError(f'{row.row}: there is no student "{row.student}". {advice}')
        return dict(by_student)
