"""Whether every job in the galleries gets the mark of `check` from `grade`, under 20 secret seeds.

Each job goes through all of its tests under each seed. A run on a public input is the same under
every seed, so it is made once for each job and then reused.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from measuring import Row, row

from mrdojo.catalog.challenges import Challenge, find_all
from mrdojo.catalog.course import Course
from mrdojo.catalog.gallery import gallery
from mrdojo.checks.context import CheckContext
from mrdojo.checks.judge import Judge
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.runner.reads import Reads
from mrdojo.checks.runner.session import RequestLoop
from mrdojo.checks.settings import CheckRequest, settings_for
from mrdojo.engine.runners.launch import cores

SECRETS = ["", *(f"seed {number}" for number in range(20))]  # `check` has no secret.


class _Reusing(CheckContext):
    """Keeps the runs of the job that is being marked."""

    runs: dict[object, Any] = {}

    def judge(self, challenge: Challenge, script: Path) -> Judge:
        judge = super().judge(challenge, script)
        for owner, name in (judge, "run"), (judge.job, "run_again"):
            setattr(owner, name, partial(self._once, script, getattr(owner, name)))
        return judge

    def _once(self, script: Path, run: Any, first: Any, *more: Any, **named: Any) -> Any:
        if hasattr(first, "identity"):  # The schedule and the probes come next.
            key = script, first.identity, *more[:2]
        else:
            key = script, *first.files.values(), more[0].step_number, more[0].bytes_in
        if key not in self.runs:
            self.runs[key] = run(first, *more, **named)
        return self.runs[key]


class _Requests:
    """Stands in for the connection over which a checking process gets its work."""

    def __init__(self, challenge: Challenge, context: _Reusing) -> None:
        self.scores: dict[Path, set[object]] = {}
        self._work = self._requests(challenge, context)

    def _requests(self, challenge: Challenge, context: _Reusing) -> Iterator[CheckRequest]:
        for self.job in [challenge.solution, *(exhibit.path for exhibit in gallery(challenge))]:
            context.runs = {}
            for secret in SECRETS:
                context.settings = replace(context.settings, secret=secret)
                yield CheckRequest(challenge, challenge.folder, self.job, 10)

    def recv(self) -> CheckRequest | None:
        return next(self._work, None)

    def send(self, result: ChallengeResult) -> None:
        if result.status == "grader-error":
            raise RuntimeError(f"{self.job}: {result.notes}")
        self.scores.setdefault(self.job, set()).add(result.score)


def _scores(challenge: Challenge) -> dict[Path, set[object]]:
    context = _Reusing(settings_for(Course()))
    requests = _Requests(challenge, context)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    args = [str(challenge.folder), "-q", "--tb=no", "-c", os.devnull, "--import-mode=importlib"]
    status = pytest.main([*args, "-pno:cacheprovider"], [RequestLoop(requests, context, Reads([]))])
    context.close()
    if status == pytest.ExitCode.INTERNAL_ERROR:
        raise RuntimeError(f"{challenge.id}: the grader failed")
    return requests.scores


def measure() -> Iterator[Row]:
    challenges = find_all()
    with ProcessPoolExecutor(cores(), max_tasks_per_child=1) as pool:
        for challenge, scores in zip(challenges, pool.map(_scores, challenges), strict=True):
            unsteady = [job.name for job, seen in scores.items() if len(seen) > 1]
            what = f"{challenge.id}: of {len(scores)} jobs, those whose mark depends on the seed"
            yield row(what, len(unsteady), " ".join(unsteady))
