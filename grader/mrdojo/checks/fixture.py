"""The `job` fixture: what a challenge's tests can ask of the job under test."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from types import ModuleType
from typing import NoReturn, TypeVar

import pytest

from mrdojo.catalog.cases import Case, Records, text_of
from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.comparing import Answer
from mrdojo.checks.context import CheckContext
from mrdojo.checks.explain import evidence
from mrdojo.checks.explain.diagnosing import SMALL_BYTES, Diagnostician
from mrdojo.checks.explain.shrinking import Shrinker, is_runaway
from mrdojo.checks.judge import LAPTOP, Judge, JudgedRun
from mrdojo.checks.results import Counterexample, Figure
from mrdojo.checks.shuffle import Shuffle
from mrdojo.engine.messages import Failure, Probes
from mrdojo.engine.schedule import Schedule

PUBLIC_SEED = "public"
# Windows counts processor time in ticks of 16 ms.
LEAST_SECONDS = 0.03 if sys.platform == "win32" else 0.002
HEAVY_RECORD_BYTES = 400

T = TypeVar("T")


@dataclass
class Finding:
    message: str
    diagnosis: str | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None
    echo: bool = False


class CheckFailed(pytest.fail.Exception):  # type: ignore[name-defined]
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message, pytrace=False)
        self.finding = finding


class _WentWrong(Exception):
    def __init__(self, attempt: JudgedRun) -> None:
        self.attempt = attempt


class JobUnderTest:
    SPLITS = 4

    def __init__(self, context: CheckContext, challenge: Challenge, script: Path) -> None:
        self.context, self.challenge = context, challenge
        self.judge = context.judge(challenge, script)
        self.model = self.judge.model
        self.notes: list[str] = []
        self.last_attempt: JudgedRun | None = None
        self._attempts: dict[tuple[object, Schedule], JudgedRun] = {}
        self._explained = False
        # Set for each test.
        self.test_name = ""
        self.test_module: ModuleType | None = None
        self.figure: Figure | None = None

    # Inputs

    def seeds(self, label: str = "") -> Iterator[Random]:
        """A generator with the public seed and, for a class, one with the secret seed."""
        for seed in filter(None, (PUBLIC_SEED, self.context.settings.secret)):
            yield Random(f"{seed} {self.challenge.id} {label or self.test_name}")

    def generated(self, build: Callable[[Random], T], label: str = "") -> list[T]:
        """What `build` makes from each of `seeds`. It is built once for a whole class."""
        key = "generated", self.challenge.folder, label or (self.test_name, build.__code__)
        return self.context.remembered(key, lambda: list(map(build, self.seeds(label))))

    # Answers

    def expected(self, case: Case) -> Records:
        return self.judge.solve(case).records

    def run(self, case: Case, schedule: Schedule = LAPTOP) -> Records:
        """The job's records, right or wrong. The test fails if the job crashes."""
        attempt = self._attempt(case, schedule)
        if attempt.run.failure or attempt.comparison.malformed is not None:
            self._fail(attempt)
        return attempt.comparison.actual

    def check(self, case: Case, schedule: Schedule = LAPTOP) -> Records:
        """The job's records. The test fails, on the smallest case, unless they are the model's."""
        attempt = self._attempt(case, schedule)
        if not attempt.passed:
            self._fail(attempt)
        return attempt.comparison.actual

    def check_at_size(self, case: Case) -> None:
        """As `check`, for an input that differs from the earlier ones only by its size."""
        try:
            self.check(case)
        except CheckFailed as failed:
            found = failed.finding
            if not (found.diagnosis or found.counterexample or found.failure or found.echo):
                found.diagnosis = "only-when-large"
            raise

    def fail(self, message: str) -> NoReturn:
        """Fail the test with a message of its own."""
        raise CheckFailed(Finding(message, echo=self._explained))

    @property
    def small_cases(self) -> list[Case]:
        """The small cases that the job has got right so far."""
        passed = (a for a in self._attempts.values() if a.passed and a.schedule == LAPTOP)
        return [attempt.case for attempt in passed if attempt.case.inputs().size < SMALL_BYTES]

    def _attempt(self, case: Case, schedule: Schedule) -> JudgedRun:
        schedule = self.judge.essential(case, schedule)
        key = case.identity, schedule
        if key not in self._attempts:
            self._attempts[key] = self.judge.attempt(case, schedule, answer=self._answer(case))
        self.last_attempt = self._attempts[key]
        return self.last_attempt

    def _answer(self, case: Case) -> Answer:
        key = "answer", self.challenge.folder, case.identity
        return self.context.remembered(key, lambda: self.judge.solve(case))

    def _fail(self, attempt: JudgedRun) -> NoReturn:
        if self._explained:
            message = evidence.summary(attempt)
            raise CheckFailed(Finding(message, failure=attempt.run.failure, echo=True))
        self._explained = True
        smallest = Shrinker(self.judge, attempt).shrink()
        diagnostician = Diagnostician(self.judge, attempt, smallest, self._own_diagnosis)
        cause = diagnostician.cause()
        message = evidence.evidence(smallest, diagnostician.evidence(cause))
        worth_tracing = smallest.run.steps and not is_runaway(smallest) and cause != "not-written"
        example = None
        if worth_tracing and smallest.case.inputs().size < SMALL_BYTES:
            example = Counterexample(smallest.case, smallest.schedule)
        if cause == "not-written" and smallest.run.failure:
            message = smallest.run.failure.traceback
        raise CheckFailed(Finding(message, cause, example, attempt.run.failure))

    def _own_diagnosis(self, case: Case, expected: Records, actual: Records) -> str | None:
        diagnose = getattr(self.test_module, "diagnose", None)
        return diagnose(self, case, expected, actual) if diagnose else None

    # Budgets

    def check_shuffle(self, case: Case, budget: int, diagnosis: str) -> None:
        """At most `budget` bytes reach the reducers, over all steps."""
        shuffles: list[Shuffle] = []  # The job's comes first.

        def size(_: Case, shuffle: Shuffle) -> int:
            shuffles.append(shuffle)
            return shuffle.bytes

        try:
            self.check_figure(case, size, budget, "bytes shuffled", diagnosis)
        except CheckFailed as failed:
            if shuffles and shuffles[0].bytes > HEAVY_RECORD_BYTES * shuffles[0].records:
                failed.finding.diagnosis = "heavy-records"
            raise

    def check_figure(
        self,
        case: Case,
        measure: Callable[[Case, Shuffle], float],
        budget: float,
        unit: str,
        diagnosis: str,
        reducers: int = 1,
    ) -> None:
        """Any figure of the shuffle is within its budget."""
        schedule = Schedule(splits=self.SPLITS, reducers=reducers)

        def figure(judge: Judge) -> Figure:
            # Only a new process makes sure that no data goes round the shuffle. Once is enough.
            probes = Probes(fresh_reducers=judge is self.judge and not self.figure)
            attempt = self._right(judge, case, schedule, probes)
            try:
                return Figure(unit, measure(case, Shuffle(attempt.run)), budget)
            except ValueError:
                raise CheckFailed(Finding("The job interfered with its shuffle.")) from None

        self._within_budget(figure, case, diagnosis)

    def check_reads(self, case: Case, option: str, budget: int) -> None:
        """No task reads the side file of this option more than `budget` times."""

        def figure(judge: Judge) -> Figure:
            probes = Probes(count_reads_of=f"{option}.txt")
            run = self._right(judge, case, Schedule(splits=self.SPLITS), probes).run
            return Figure("reads in one task", max(task.file_reads for task in run.tasks), budget)

        self._within_budget(figure, case, "side-file-reread")

    def check_growth(self, small: Case, large: Case, factor: float, diagnosis: str) -> None:
        """A larger side file costs at most `factor` times the processor time, once it is loaded."""
        one_line = {name: text_of(text.split("\n", 1)[:1]) for name, text in large.files.items()}

        def figure(judge: Judge) -> Figure:
            unit = "times the processor time"
            loading = self._right(judge, replace(large, files=one_line)).run.cpu_seconds
            base = max(self._right(judge, small).run.cpu_seconds, LEAST_SECONDS)
            try:
                run = self._right(judge, large, task_seconds=loading + 2 * factor * base).run
            except _WentWrong as wrong:
                if not is_runaway(wrong.attempt):
                    raise
                return Figure(unit, 2 * factor, factor, stopped=True)
            return Figure(unit, max(0, run.cpu_seconds - loading) / base, factor)

        def best_figure(judge: Judge) -> Figure:
            # Noise only ever adds time, so a job that is over gets two more tries.
            tries = (figure(judge) for _ in range(2))
            return next((found for found in tries if found.value <= factor), None) or figure(judge)

        self._within_budget(best_figure, large, diagnosis)

    def _right(
        self,
        judge: Judge,
        case: Case,
        schedule: Schedule = LAPTOP,
        probes: Probes = Probes(),  # noqa: B008
        task_seconds: float | None = None,
    ) -> JudgedRun:
        attempt = judge.attempt(case, schedule, probes, self._answer(case), task_seconds)
        if not attempt.passed:
            raise _WentWrong(attempt)
        return attempt

    def _within_budget(self, measure: Callable[[Judge], Figure], case: Case, cause: str) -> None:
        try:
            figure = measure(self.judge)
        except _WentWrong as wrong:
            attempt = wrong.attempt
        else:
            over = figure.value > figure.budget
            if over or not self.figure:
                key = "reference", self.challenge.folder, self.test_name, case.identity
                figure.reference = self.context.remembered(key, lambda: self._reference(measure))
                self.figure = figure
            if over:
                raise CheckFailed(Finding(str(figure), cause))
            return
        if attempt.run.failure and is_runaway(attempt):
            raise CheckFailed(Finding(attempt.run.failure.message, cause))
        self._fail(attempt)

    def _reference(self, measure: Callable[[Judge], Figure]) -> float | None:
        if not self.challenge.solution.is_file():
            return None
        # No process may run both the reference and the job, which could read it from memory.
        self.context.workers.reset()
        try:
            return measure(self.context.judge(self.challenge, self.challenge.solution)).value
        except _WentWrong:
            return None
        finally:
            self.context.workers.reset()
