"""Whether a job's marks stay the same under other secret seeds, and on busy cores."""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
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
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.runner.reads import Reads
from mrdojo.checks.runner.session import RequestLoop
from mrdojo.checks.settings import CheckRequest, settings_for
from mrdojo.engine.runners.launch import cores
from mrdojo.judge.judge import Judge

SECRETS = ["", *(f"seed {number}" for number in range(20))]  # `check` has no secret.
REPEATS = 20
CAUSES_OF_TIME_OR_MEMORY = re.compile("slows-down|cross-product|too-many-pairs|holds-.*")
TESTS_OF_SHUFFLE_ALONE = "test_skew or test_shuffle_growth"
SPIN = "import time\nend = time.time() + 7200\nwhile time.time() < end: pass"

Verdicts = dict[Path, set[object]]  # all the different ones that each job has had


class _Connection:
    """Stands in for the one over which a checking process gets its work."""

    def __init__(self, requests: Iterator[CheckRequest]) -> None:
        self.requests, self.verdicts = requests, defaultdict(set)

    def recv(self) -> CheckRequest | None:
        self.request = next(self.requests, None)
        return self.request

    def send(self, result: ChallengeResult) -> None:
        statuses = tuple(check.status for check in result.checks)
        self.verdicts[self.request.job].add((result.status, result.score, statuses))


def _verdicts(
    challenge: Challenge, jobs: Iterator[Path], context: CheckContext, *options: str
) -> Verdicts:
    connection = _Connection(CheckRequest(challenge, challenge.folder, job, 10) for job in jobs)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    args = [str(challenge.folder), "-q", "--tb=no", "-c", os.devnull, "--import-mode=importlib"]
    pytest.main(
        [*args, "-pno:cacheprovider", *options], [RequestLoop(connection, context, Reads([]))]
    )
    context.close()
    if not connection.verdicts or "grader-error" in str(connection.verdicts):
        raise RuntimeError(f"{challenge.id}: the grader failed")
    return connection.verdicts


def _for_each_challenge(work: Callable[[Challenge], Verdicts]) -> Verdicts:
    with ProcessPoolExecutor(cores(), max_tasks_per_child=1) as pool:
        return {job: seen for part in pool.map(work, find_all()) for job, seen in part.items()}


def _steady_ones(what: str, verdicts: Verdicts) -> Row:
    unsteady = [f"{job.parent.name}/{job.name}" for job, seen in verdicts.items() if len(seen) > 1]
    return row(what, f"{len(verdicts) - len(unsteady)} of {len(verdicts)}", " ".join(unsteady))


class _Reusing(CheckContext):
    """A run on a public input is the same under every seed, so it is made once for each job."""

    runs: dict[object, Any] = {}

    def judge(self, challenge: Challenge, script: Path) -> Judge:
        judge = super().judge(challenge, script)
        for owner, name in (judge, "run"), (judge.job, "run_again"):
            setattr(owner, name, partial(self._once, script, getattr(owner, name)))
        return judge

    def _once(self, script: Path, run: Any, first: Any, *more: Any, **named: Any) -> Any:
        if hasattr(first, "identity"):  # It is a case, and the schedule and probes come next.
            key = script, first.identity, *more[:2]
        else:  # They are the inputs of a run, and one of its tasks.
            key = script, *first.args, *first.files.values(), more[0].step_number, more[0].bytes_in
        if key not in self.runs:
            self.runs[key] = run(first, *more, **named)
        return self.runs[key]


def _under_each_seed(challenge: Challenge) -> Verdicts:
    context = _Reusing(settings_for(Course()))

    def jobs() -> Iterator[Path]:
        for job in [challenge.solution, *(exhibit.path for exhibit in gallery(challenge))]:
            context.runs = {}
            for secret in SECRETS:
                context.settings = replace(context.settings, secret=secret)
                yield job

    return _verdicts(challenge, jobs(), context)


def measure_seeds() -> Iterator[Row]:
    what = f"jobs with the verdicts of `check` under each of {len(SECRETS) - 1} secret seeds"
    yield _steady_ones(what, _for_each_challenge(_under_each_seed))


def _again_and_again(challenge: Challenge) -> Verdicts:
    """The `scalable` checks of the reference, and of the mistakes that waste time or memory."""
    exhibits = gallery(challenge)
    chosen = [e.path for e in exhibits if CAUSES_OF_TIME_OR_MEMORY.fullmatch(e.diagnosis or "")]
    jobs = iter([challenge.solution, *chosen] * (REPEATS // 2))
    only = "-m", "scalable", "-k", f"not ({TESTS_OF_SHUFFLE_ALONE})"
    return _verdicts(challenge, jobs, CheckContext(settings_for(Course())), *only)


def measure_repeats() -> Iterator[Row]:
    verdicts = _for_each_challenge(_again_and_again)
    spinners = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(cores())]
    try:
        for job, seen in _for_each_challenge(_again_and_again).items():
            verdicts[job] |= seen
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    yield _steady_ones(f"jobs with one verdict in {REPEATS} repeats, half on busy cores", verdicts)
