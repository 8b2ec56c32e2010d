"""Writes the tables and pages of a graded class. The same marks always give the same files."""

from pathlib import Path

from mrdojo.classroom import returning
from mrdojo.classroom.grades import ClassResults, StudentMarks
from mrdojo.classroom.pages import feedback
from mrdojo.classroom.pages.class_report import class_report
from mrdojo.classroom.sheets import Mark, Sheet
from mrdojo.classroom.similarity.pairs import SIMILAR_FILE, Pair, similar_csv
from mrdojo.classroom.tables import GRADES_FILE, grades_csv
from mrdojo.saving import save


def write_sheet(results: ClassResults, sheet: Sheet, path: Path) -> None:
    """It also tells the results how the sheet knows each student, so it comes before the pages."""
    for marks in results.students:
        if entry := sheet.entry_of(marks.student):
            marks.name = entry.name or marks.name
            if marks.total is not None and not entry.closed:
                marks.scaled = sheet.scaled(marks.total, marks.maximum)
    filled = sheet.filled([_mark(marks) for marks in results.students])
    results.notes += filled.notes
    save(path, filled.content)


def write_the_rest(
    results: ClassResults, pairs: list[Pair], sheet: Sheet | None, folder: Path
) -> None:
    save(folder / GRADES_FILE, grades_csv(results.all_grades))
    feedback.write_feedback(results, folder)
    names = feedback.page_names([marks.student.id for marks in results.students])
    pages = {student: folder / feedback.FOLDER / name for student, name in names.items()}
    returning.write_feedback_zip(results, sheet, pages, folder)
    save(folder / SIMILAR_FILE, similar_csv(pairs))
    save(folder / "report.html", class_report(results, pairs).encode())


def _mark(marks: StudentMarks) -> Mark:
    return Mark(
        marks.student,
        marks.total,
        marks.maximum,
        why_none=marks.why_no_total,
        excused=marks.excused,
        comment=returning.comment(marks),
    )
