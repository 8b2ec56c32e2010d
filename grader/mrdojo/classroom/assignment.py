"""One run of `mrdojo grade`, from the download to the files that the instructor uses."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.course import Course, Late
from mrdojo.checks.settings import settings_for
from mrdojo.classroom import grading
from mrdojo.classroom.grades import ClassResults, Grade, total
from mrdojo.classroom.pages.class_report import class_report
from mrdojo.classroom.pages.feedback import write_feedback
from mrdojo.classroom.sheets import Mark, read_sheet
from mrdojo.classroom.store import open_store
from mrdojo.classroom.tables import grades_csv
from mrdojo.errors import UserError
from mrdojo.saving import save


@dataclass
class Assignment:
    submissions: Path
    out: Path
    course: Course
    challenges: tuple[str, ...] = ()
    sheet: Path | None = None
    column: str | None = None
    gradebook: Path | None = None
    confined: bool = True

    @property
    def filled_sheet(self) -> Path | None:
        return self.out / f"upload-{self.sheet.name}" if self.sheet else None

    def grade(self, progress: Callable[[str, float], None]) -> tuple[ClassResults, list[str]]:
        """Grade and write everything. Returns the results, and notes on the sheet or gradebook."""
        self._refuse_a_bad_start()
        sheet = read_sheet(self.sheet, self.column) if self.sheet else None
        with open_store(self.out) as store:
            results = grading.collect(self.submissions, self.course, self.challenges, store)
            if sheet:
                self._refuse_an_unsure_total(results)
            if self.gradebook:
                from mrdojo.classroom.nbgrader import gradebook

                gradebook.require_assignments(self.gradebook, results.challenges)
            settings = settings_for(self.course, self.confined, store.secret)
            grading.grade_class(results, self.course, settings, store, progress)
            save(self.out / "grades.csv", grades_csv(results.all_grades))
            notes: list[str] = []
            if sheet and self.filled_sheet:
                filled = sheet.filled([_mark(results, grades) for grades in results.grades])
                save(self.filled_sheet, filled.content)
                notes += filled.notes
            if self.gradebook:
                notes += gradebook.write(self.gradebook, results, self.course.file.late != Late())
            progress("writing the pages", 1)
            write_feedback(results, self.out)
            results.notes += notes
            save(self.out / "report.html", class_report(results, []).encode())
        return results, notes

    def _refuse_a_bad_start(self) -> None:
        if self.confined:
            grading.require_confinement("pass --unconfined")
        if not self.submissions.exists():
            raise UserError(f"{self.submissions}: no such file or folder")
        self.course.find(self.challenges)
        inside = self.submissions / "submitted"
        submissions = inside if inside.is_dir() else self.submissions
        if self.out.resolve().is_relative_to(submissions.resolve()):
            raise UserError(f"{self.out}: is among the submissions; choose a folder outside them")

    def _refuse_an_unsure_total(self, results: ClassResults) -> None:
        """One keen student's extra challenge must not lower everyone else's percentage."""
        if self.challenges or self.course.file.challenges:
            return
        students = results.intake.students
        handed_in = Counter(name for student in students for name in student.jobs)
        if rare := [c.id for c in results.challenges if 2 * handed_in[c.id] <= len(students)]:
            raise UserError(
                f"only some of the class handed in {', '.join(rare)}. Say which challenges count "
                "towards the sheet's total, with --challenge or a course file"
            )


def _mark(results: ClassResults, grades: list[Grade]) -> Mark:
    """No mark for a student who handed in nothing, or whose job may be under another name."""
    student, missing = grades[0].student, [grade.status == "missing" for grade in grades]
    unmatched = (u.path for u in results.intake.unmatched if u.student == student.id)
    unsure = any(missing) and any(path.lower().endswith((".py", ".ipynb")) for path in unmatched)
    return Mark(student, None if unsure else total(grades), sum(g.max_score for g in grades))
