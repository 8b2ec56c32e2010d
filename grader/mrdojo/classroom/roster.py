"""Finds the student whom the instructor means by an id in adjustments.csv."""

from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches

from mrdojo.classroom.adjustments import Adjustment, Adjustments
from mrdojo.classroom.intake import Student
from mrdojo.classroom.sheets import Sheet
from mrdojo.classroom.tables import cell_text
from mrdojo.errors import UserError


class Roster:
    """The students who handed in work, and those who are only on the sheet."""

    def __init__(self, students: list[Student], sheet: Sheet | None) -> None:
        self._with_work = {student.id: student for student in students}
        self._by_other_id: dict[str, list[Student]] = defaultdict(list)
        rows_with_work = set()
        for student in students:
            ids = {student.id, cell_text(student.id), student.platform_id or ""}
            if sheet and (entry := sheet.entry_of(student)):
                ids |= entry.other_ids
                rows_with_work.add(entry.row.line)
            self._add(student, ids)
        for entry in sheet.entries if sheet else []:
            if sheet and entry.row.line not in rows_with_work:
                id = f"{entry.name}_{entry.platform_id}" if entry.names else entry.platform_id
                student = Student(id, entry.name, sheet.platform, entry.platform_id)
                self._add(student, {id, entry.platform_id, *entry.other_ids})

    def _add(self, student: Student, ids: set[str]) -> None:
        for id in {id.casefold() for id in ids if id}:
            self._by_other_id[id].append(student)

    def matches(self, id: str) -> list[Student]:
        if id in self._with_work:
            return [self._with_work[id]]
        return self._by_other_id.get(id.casefold(), [])

    def adjustments(self, rows: list[Adjustment], former_students: list[str]) -> Adjustments:
        """The rows under the ids of grades.csv. Those of students who have left lie unused."""
        adjustments = Adjustments()
        for row in rows:
            found = self.matches(row.student)
            if len(found) == 1:
                adjustments.add(replace(row, student=found[0].id))
            elif found:
                ids = " or ".join(student.id for student in found)
                raise UserError(f'{row.row}: "{row.student}" could be {ids}. Write one of those')
            elif row.student.casefold() not in map(str.casefold, former_students):
                close = get_close_matches(row.student, self._with_work, n=1)
                advice = f"Did you mean {close[0]}?" if close else "Use an id from grades.csv."
                raise UserError(f'{row.row}: there is no student "{row.student}". {advice}')
        return adjustments

    def scored_without_work(self, rows: list[Adjustment]) -> list[Student]:
        """Those who handed in nothing, but whom the instructor has excused or given a score."""
        scored = (row.student for row in rows if row.score is not None)
        found = {student.id: student for id in scored for student in self.matches(id)}
        return [student for id, student in found.items() if id not in self._with_work]
