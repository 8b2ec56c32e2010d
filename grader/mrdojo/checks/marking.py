"""Follows one job through its tests: what to skip, what each result means, and the mark."""

import inspect
from pathlib import Path
from random import Random

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.context import CheckContext
from mrdojo.checks.explain.causes import causes_for
from mrdojo.checks.explain.shrinking import RUNAWAYS, is_runaway
from mrdojo.checks.fixture import CheckFailed, Finding, JobUnderTest
from mrdojo.checks.plugin import level_of
from mrdojo.checks.results import LEVEL_SHARES, ChallengeResult, CheckResult, Level, Status
from mrdojo.engine.messages import Failure

UNSEEN_TRIES = 12


class Marking:
    def __init__(
        self, context: CheckContext, challenge: Challenge, script: Path, points: float
    ) -> None:
        self.challenge, self.points = challenge, points
        self.job = JobUnderTest(context, challenge, script)
        self.checks: list[CheckResult] = []
        self.crashes: list[Failure] = []
        self.grader_errors: list[str] = []
        self._stop = ""  # why nothing more should be run

    def reason_to_skip(self, item: pytest.Item) -> str:
        level = level_of(item)
        failed = {check.level for check in self.checks if check.status == "failed"}
        if self._stop:
            return self._stop
        if level != "correct" and "correct" in failed:
            return "needs every correct check first"
        return "an earlier robust check failed" if level == "robust" and level in failed else ""

    def begin(self, item: pytest.Item) -> None:
        self.job.test_name, self.job.figure = item.name, None
        self.job.test_module = getattr(item, "module", None)

    def record(self, item: pytest.Item, error: BaseException | None) -> CheckResult | None:
        """Note how a test ended. A test that skips itself does not count."""
        doc = inspect.getdoc(getattr(item, "function", None)) or item.name
        check = CheckResult(item.name, doc.splitlines()[0], level_of(item), "passed")
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            check.status, check.message = "skipped", self.reason_to_skip(item)
            if not check.message:
                return None
        elif isinstance(error, CheckFailed):
            self._failed(check, error.finding)
        elif error and _is_a_verdict(error, item):
            self._failed(check, Finding(f"{type(error).__name__}: {error}"[:2000]))
        elif error:
            self._stop = "the grader failed"
            check.status, check.message = "skipped", self._stop
            self.grader_errors.append(f"{item.name}: {type(error).__name__}: {error}")
        if check.status != "skipped":
            check.figure = self.job.figure
            check.message = check.message or str(check.figure or "")
        self.checks.append(check)
        return check

    def _failed(self, check: CheckResult, finding: Finding) -> None:
        check.status, check.message, check.echo = "failed", finding.message, finding.echo
        check.counterexample, check.diagnosis = finding.counterexample, finding.diagnosis
        if cause := causes_for(self.challenge).get(finding.diagnosis or ""):
            check.diagnosis_title, check.hint = cause.title, cause.hint
        if failure := finding.failure:
            if check.level == "correct":
                self.crashes.append(failure)
            never_started = failure.stage == "start-up" and not self.checks
            if failure.kind in RUNAWAYS or never_started or finding.diagnosis == "not-written":
                self._stop = "the failure above comes first"

    def result(self) -> ChallengeResult:
        shares = {level: self._share(level) for level in LEVEL_SHARES}
        notes = self.job.notes
        if self.grader_errors:
            shares = dict.fromkeys(shares, 0.0)
            notes = [f"The grader failed, not the job: {error}" for error in self.grader_errors]
        elif 0 < shares["correct"] < 1 and not self._solves_an_unseen_input():
            shares["correct"] = 0
            notes = ["No points yet: the job gets none of the generated inputs right.", *notes]
        if shares["correct"] < 1:
            shares["robust"] = shares["scalable"] = 0
        exact = {level: self.points * LEVEL_SHARES[level] * shares[level] for level in shares}
        if shares["correct"] < 1:  # Rounded here, so that the levels add up to the score.
            exact["correct"] = round(exact["correct"], 2)
        score = self.points if min(shares.values()) == 1 else round(sum(exact.values()), 2)
        levels = {level: round(points, 4) for level, points in exact.items()}
        status = self._status(score)
        return ChallengeResult(
            self.challenge.id, score, self.points, status, levels, self.checks, notes
        )

    def _share(self, level: Level) -> float:
        passes = [check.status == "passed" for check in self.checks if check.level == level]
        if level == "correct":
            return sum(passes) / max(len(passes), 1)
        return float(all(passes))

    def _status(self, score: float) -> Status:
        if self.grader_errors:
            return "grader-error"
        if any(failure.kind == "timeout" for failure in self.crashes):
            return "timed-out"
        return "crashed" if self.crashes and not score else "graded"

    def _solves_an_unseen_input(self) -> bool:
        """Whether the job earns its partial marks by working, and not by remembering answers."""

        def tiny_cases(rng: Random) -> list[Case]:
            cases = (self.job.model.generate(rng, 1 + n % 2) for n in range(4 * UNSEEN_TRIES))
            return [case for case in cases if self.job.expected(case)][:UNSEEN_TRIES]

        for case in self.job.generated(tiny_cases, "tiny inputs")[-1]:
            attempt = self.job.judge.attempt(case)
            if attempt.passed or is_runaway(attempt):
                return attempt.passed
        return False


def _is_a_verdict(error: BaseException, item: pytest.Item) -> bool:
    """An ordinary test fails by an assertion, or by looking up a record that is not there."""
    if isinstance(error, pytest.fail.Exception):
        return True
    innermost = inspect.getinnerframes(error.__traceback__, 0)[-1] if error.__traceback__ else None
    in_the_test = innermost is not None and Path(innermost.filename).parent == item.path.parent
    in_the_model = innermost is not None and Path(innermost.filename).name == "model.py"
    return isinstance(error, AssertionError | LookupError) and in_the_test and not in_the_model
