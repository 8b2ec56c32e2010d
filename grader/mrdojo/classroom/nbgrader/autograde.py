"""Takes the place of the kernel in `nbgrader autograde`. Students' cells are only ever data.

The seed, the results and the adjustments are those of `mrdojo grade submitted --out results`.
"""

import atexit
import shutil
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import FILE_NAME, Course, read_course
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.runner.checkers import CheckerPool
from mrdojo.checks.settings import CheckRequest, Settings, settings_for
from mrdojo.classroom.adjustments import FILE_NAME as ADJUSTMENTS
from mrdojo.classroom.adjustments import Adjustment, read_adjustments, refuse_what_does_not_fit
from mrdojo.classroom.grades import GRADER_ERROR, Grade
from mrdojo.classroom.grading import require_confinement
from mrdojo.classroom.intake import Choice, Student, read_class
from mrdojo.classroom.late import DueDates, LateJudge, read_due_dates
from mrdojo.classroom.nbgrader import RESULTS_FOLDER, gradebook
from mrdojo.classroom.nbgrader.graded import graded_notebook
from mrdojo.classroom.roster import Roster
from mrdojo.classroom.store import Store, open_store
from mrdojo.errors import UserError


class _WarmChecker:
    """Stays running from one student to the next, for as long as its tests stay the same."""

    def __init__(self) -> None:
        self._pool: CheckerPool | None = None
        self._started_with: object = None
        self._last: ChallengeResult | None = None
        atexit.register(self._stop)

    def check(self, request: CheckRequest, settings: Settings, store: Store) -> ChallengeResult:
        wanted = settings, request.tests, store.version_of(request.challenge)
        if self._started_with != wanted or (self._last and not store.is_current(self._last)):
            self._stop()
        if not self._pool:
            self._pool, self._started_with = CheckerPool(settings, [request.tests], 1), wanted
        [(_, self._last)] = self._pool.check([request])
        if self._last.status == GRADER_ERROR:
            self._stop()
        return self._last

    def _stop(self) -> None:
        if self._pool:
            self._pool.__exit__()
        self._pool = None


_CHECKER = _WarmChecker()


class MarkWithMrdojo(NbGraderPreprocessor):
    unconfined = Bool(False, help="Run students' jobs without confinement.").tag(config=True)

    def preprocess(self, submitted: Any, resources: Any) -> tuple[Any, Any]:
        if not self.unconfined:
            require_confinement("set c.MarkWithMrdojo.unconfined = True in nbgrader_config.py")
        folders, names = CourseDirectory(parent=self), resources["nbgrader"]
        root, assignment = Path(folders.root), names["assignment"]
        # Not nbgrader's own copy of the work, which leaves out a job file beside the notebook.
        work = Path(folders.format_path(folders.submitted_directory, names["student"], assignment))
        release = Path(folders.format_path(folders.release_directory, ".", assignment))
        course = read_course(root / FILE_NAME)
        [challenge] = course.find([names["notebook"]])
        adjustment = _adjustment(root, names["student"], course, challenge)
        with open_store(root / RESULTS_FOLDER) as store:
            student = _student(work, course, challenge, adjustment, store)
            grade = Grade(student, challenge.id, course.points_for(challenge))
            _check(grade, challenge, settings_for(course, not self.unconfined, store.secret), store)
            book = Path(names["db_url"].removeprefix("sqlite:///"))
            late = LateJudge(
                course.file.late, read_due_dates(book) if book.is_file() else DueDates()
            )
            late.judge(grade, "nbgrader", adjustment)
            adjustment.settle(grade)
            if grade.held:
                raise UserError(f"{work}: {grade.detail}")
            notebook = graded_notebook(release / f"{names['notebook']}.ipynb", submitted, grade)
        for note in late.notes():
            self.log.warning(note)
        notebook.metadata["mrdojo"] = {"late_percent": gradebook.late_percent(grade, course)}
        # nbgrader's own last step clears any penalty, so the course's must be entered after it.
        autograde = self.parent.parent
        if EnterPenalty not in autograde.autograde_preprocessors:
            autograde.autograde_preprocessors = [*autograde.autograde_preprocessors, EnterPenalty]
        return notebook, resources


class EnterPenalty(NbGraderPreprocessor):
    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        names = resources["nbgrader"]
        with gradebook.opened(names["db_url"]) as book:
            entry = book.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            gradebook.enter_penalty(entry, notebook.metadata.pop("mrdojo")["late_percent"])
            book.db.commit()
        return notebook, resources


def _adjustment(root: Path, id: str, course: Course, challenge: Challenge) -> Adjustment:
    roster = Roster([Student(id, id, "nbgrader")], sheet=None)
    rows = [
        row
        for row in read_adjustments(root / RESULTS_FOLDER, course)
        if roster.matches(row.student) and row.challenge in ("", challenge.id)
    ]
    refuse_what_does_not_fit(rows, {challenge.id: course.points_for(challenge)})
    return roster.adjustments(rows, former_students=[]).on(id, challenge.id)


def _student(
    work: Path, course: Course, challenge: Challenge, adjustment: Adjustment, store: Store
) -> Student:
    """Read as a class of one, and so by the same rules as a whole class."""
    id, alone = work.parent.name, store.scratch / "class" / "submitted"
    shutil.copytree(work, alone / id / work.name, symlinks=True)
    choices = [Choice(id, challenge.id, adjustment.file, ADJUSTMENTS)] if adjustment.file else []
    due = course.file.late.due
    [student] = read_class(alone, course.available, store.scratch, choices, due=due).students
    return student


def _check(grade: Grade, challenge: Challenge, settings: Settings, store: Store) -> None:
    if not grade.work:
        absent = f"no cell writes {challenge.starter.name}"
        grade.hold(grade.student.problems.get(challenge.id, absent))
        return
    request = CheckRequest(challenge, challenge.folder, grade.work.job, grade.max_score)
    key = store.key_for(request, settings)
    result = store.get(key)
    if not (result and store.is_current(result)):
        result = _CHECKER.check(request, settings, store)
        if result.status != GRADER_ERROR:
            store.put(key, result)
    grade.take(result)
