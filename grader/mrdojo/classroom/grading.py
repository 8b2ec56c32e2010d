"""Gives each job its result: the stored one if nothing has changed, or else a new one."""

from collections.abc import Callable
from dataclasses import dataclass

from mrdojo.checks.runner.checkers import CheckerPool
from mrdojo.checks.settings import CheckRequest, Settings
from mrdojo.classroom.grades import GRADER_ERROR, ClassResults, Grade
from mrdojo.classroom.store import Store
from mrdojo.engine.sandbox.confine import obstacle
from mrdojo.errors import UserError

Progress = Callable[[str, float], None]


def require_confinement(way_out: str) -> None:
    if reason := obstacle():
        raise UserError(
            f"students' code cannot be confined here: {reason}. Grade in WSL 2 or a Linux "
            f"container, or, on a machine that you can throw away, {way_out}"
        )


@dataclass
class _Waiting:
    """A job to check, and the marks of all who handed it in."""

    request: CheckRequest
    grades: list[Grade]


def check_class(results: ClassResults, settings: Settings, store: Store, progress: Progress) -> int:
    """Fill in each job's result. A mark that comes with a `result_key` keeps that result.

    Returns how many of those are out of date.
    """
    challenges = {challenge.id: challenge for challenge in results.challenges}
    waiting: dict[str, _Waiting] = {}
    out_of_date = 0
    for grade in results.all_grades:
        if not grade.work:
            continue
        challenge = challenges[grade.challenge]
        request = CheckRequest(challenge, challenge.folder, grade.work.job, grade.max_score)
        key = store.key_for(request, settings)
        if (stored := store.get(key)) and store.is_current(stored):
            grade.result_key = key
            grade.take(stored)
        elif grade.result_key and (kept := store.get(grade.result_key)):
            grade.take(kept)
            out_of_date += 1
        else:
            grade.result_key = key
            waiting.setdefault(key, _Waiting(request, [])).grades.append(grade)

    keys = {job.request: key for key, job in waiting.items()}
    with CheckerPool(settings, (request.tests for request in keys), len(keys)) as checkers:
        for request, result in checkers.check(keys):
            if result.status != GRADER_ERROR:  # Those are tried again on the next run.
                store.put(keys[request], result)
            for grade in waiting[keys[request]].grades:
                grade.take(result)
            results.checked += 1
            progress(f"graded {results.checked} of {len(keys)} jobs", results.checked / len(keys))
    return out_of_date
