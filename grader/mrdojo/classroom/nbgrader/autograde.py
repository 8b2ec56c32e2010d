"""Takes the place of the kernel in `nbgrader autograde`. Students' cells are only ever data.

The graded notebook is the released one, with the student's job put in and the marks written into
its test cells, so copied, deleted or edited test cells change nothing.
"""

import atexit
import shutil
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_output
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from mrdojo.catalog.course import FILE_NAME, read_course
from mrdojo.checks.results import LEVEL_SHARES, ChallengeResult
from mrdojo.checks.runner.pool import CheckerPool
from mrdojo.checks.settings import CheckRequest, Settings, settings_for
from mrdojo.classroom.grading import require_confinement
from mrdojo.classroom.intake import read_class
from mrdojo.classroom.nbgrader import RESULTS_FOLDER
from mrdojo.classroom.nbgrader.cells import cell_points, level_report
from mrdojo.classroom.store import open_store, result_key
from mrdojo.engine.jobs.sources import MAX_CODE_BYTES
from mrdojo.errors import UserError
from mrdojo.escaping import printable


@cache
def _checkers(settings: Settings, folder: Path) -> CheckerPool:
    """Kept warm from one student to the next."""
    checkers = CheckerPool(settings, [folder], 1)
    atexit.register(checkers.__exit__)
    return checkers


def _mark(root: Path, work: Path, name: str, confined: bool) -> tuple[str, ChallengeResult]:
    """The code and result of the job in a submitted assignment's folder.

    The seed and the results are those of `mrdojo grade submitted --out results`.
    """
    if confined:
        require_confinement("set c.MarkWithMrdojo.unconfined = True in nbgrader_config.py")
    course = read_course(root / FILE_NAME)
    [challenge] = course.find([name])
    with open_store(root / RESULTS_FOLDER) as store:
        # A class of one, so that this work is read by the same rules as a whole class's.
        alone = store.scratch / "class" / "submitted"
        shutil.copytree(work, alone / "student" / work.name, symlinks=True)
        [student] = read_class(alone, course.available, store.scratch / "jobs").students
        if challenge.id not in student.jobs:
            absent = f"no cell writes {challenge.starter.name}"
            raise UserError(f"{work}: {student.problems.get(challenge.id, absent)}")
        job, settings = student.jobs[challenge.id].job, settings_for(course, confined, store.secret)
        order = CheckRequest(challenge, challenge.folder, job, course.points_for(challenge))
        key = result_key(order, settings)
        if not (result := store.get(key)):
            [(_, result)] = _checkers(settings, challenge.folder).check([order])
            if result.status == "grader-error":
                raise UserError(" ".join(result.notes))
            store.put(key, result)
        if reason := student.jobs[challenge.id].reason_to_hold(result.score, result.max_score):
            raise UserError(f"{work}: {reason}")
        return job.read_bytes()[:MAX_CODE_BYTES].decode(errors="replace"), result


class MarkWithMrdojo(NbGraderPreprocessor):
    unconfined = Bool(False, help="Run students' jobs without confinement.").tag(config=True)

    def preprocess(self, submitted: Any, resources: Any) -> tuple[Any, Any]:
        folders, names = CourseDirectory(parent=self), resources["nbgrader"]
        release = folders.format_path(folders.release_directory, ".", names["assignment"])
        notebook = nbformat.read(Path(release, f"{names['notebook']}.ipynb"), as_version=4)
        # Not nbgrader's own copy of the work, which leaves out a job file beside the notebook.
        work = Path(
            folders.format_path(folders.submitted_directory, names["student"], names["assignment"])
        )
        code, result = _mark(Path(folders.root), work, names["notebook"], not self.unconfined)
        answers = {_name_of(cell): cell.source for cell in submitted.cells}
        for cell in notebook.cells:
            name, rules = _name_of(cell), cell.metadata.get("nbgrader", {})
            if name == "job":
                lines = [f"%%writefile {names['notebook']}.py", *code.splitlines()]
                cell.source = printable("\n".join(lines))
            elif rules.get("solution"):  # A question that the instructor added, to mark by hand.
                cell.source = answers.get(name, cell.source)
            elif rules.get("grade") and name not in LEVEL_SHARES:
                raise UserError(f"the test cell {name} cannot run here; add it to the challenge")
        for level in LEVEL_SHARES:
            [cell] = (cell for cell in notebook.cells if _name_of(cell) == level)
            worth = cell.metadata.nbgrader.points
            points = cell_points(result.levels[level], level, result.max_score, worth)
            cell.outputs = [
                new_output("stream", name="stdout", text=level_report(result, level)),
                new_output("execute_result", {"text/plain": str(points)}),
            ]
        return notebook, resources


def _name_of(cell: Any) -> str:
    rules = cell.metadata.get("nbgrader")
    return str(rules.get("grade_id")) if isinstance(rules, dict) else ""
