"""What an assignment's test cells show and return."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from click import unstyle

from mrdojo.catalog.course import KIT_FOLDER
from mrdojo.checks.results import ChallengeResult, Level
from mrdojo.checks.runner.checkers import check_all
from mrdojo.classroom.store import folder_digest
from mrdojo.engine.jobs.sources import job_files
from mrdojo.errors import UserError
from mrdojo.report import verdict
from mrdojo.workspace.folder import Workspace


def level_report(result: ChallengeResult, level: Level) -> str:
    checks = [check for check in result.checks if check.level == level]
    own = replace(result, checks=checks, notes=result.notes if level == "correct" else [])
    return (
        unstyle(verdict.details(own)) or f"{level}: {checks[0].message if checks else 'no checks'}"
    )


def cell_points(result: ChallengeResult, level: Level, worth: float) -> float:
    """A level's points on its cell's own scale, which the instructor may have changed."""
    if not result.worth(level):
        return worth if result.status_of(level) == "passed" else 0
    return min(worth, round(worth * result.levels[level] / result.worth(level), 4))


def points(challenge: str, level: Level) -> float:
    """Check the job beside the notebook, in confined workers, and return this level's points."""
    job = Path(challenge.replace("-", "_") + ".py").absolute()
    if not job.is_file():
        raise UserError(f"{job.name} is not there yet. Run the %%writefile cell above first.")
    contents = tuple(job_files(job).items()), folder_digest(job.parent / KIT_FOLDER)
    result = _checked(challenge, job, contents)
    print(level_report(result, level))
    if result.status == "grader-error":
        raise UserError(" ".join(result.notes))
    return result.levels[level]


@lru_cache(maxsize=1)
def _checked(challenge: str, job: Path, contents: object) -> ChallengeResult:
    """The three cells share one check, for as long as the job and its tests stay the same."""
    workspace = Workspace(job.parent / KIT_FOLDER)
    [result] = check_all(workspace.requests((challenge,), job), workspace.settings())
    return result
