"""The `job` fixture: what a challenge's tests can ask of the job under test."""

from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NoReturn, TypeVar

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.comparing import Answer
from mrdojo.checks.context import CheckContext
from mrdojo.checks.explain import evidence, explain
from mrdojo.checks.findings import CheckFailed, Finding
from mrdojo.checks.judge import LAPTOP, JudgedRun
from mrdojo.checks.results import Figure
from mrdojo.engine.schedule import Schedule

PUBLIC_SEED = "public"

T = TypeVar("T")


class CheckedJob:
    """The half of the fixture that checks answers. `JobUnderTest` adds the checks of cost."""

    def __init__(self, context: CheckContext, challenge: Challenge, script: Path) -> None:
        self.context, self.challenge = context, challenge
        self.judge = context.judge(challenge, script)
        self.model = challenge.model
        self.notes: list[str] = []
        # The small public cases that the job has got right so far, by their identity.
        self.small_cases: dict[object, Case] = {}
        self._runs: dict[tuple[object, Schedule], JudgedRun] = {}
        self._has_explained = False
        self.begin_test("", None)

    def begin_test(self, name: str, diagnose: Callable[..., Any] | None) -> None:
        self.test_name, self._diagnose = name, diagnose
        self.figure: Figure | None = None
        self.figures_taken = 0
        self.seed = PUBLIC_SEED
        self.has_used_seed = self.is_retrying = False
        self.runaways = 0

    # Inputs

    def seeds(self, label: str = "") -> Iterator[Random]:
        """A source of chance. In `grade`, a test that asks for one runs again with a secret one."""
        self.has_used_seed = True
        yield self._random(self.seed, label)

    def generated(self, build: Callable[[Random], T], label: str, public: bool = False) -> T:
        """What `build` makes from the test's seed. It is built once for a whole class."""
        seed = PUBLIC_SEED if public else self.seed
        self.has_used_seed |= not public
        return self.remembered((seed, label), lambda: build(self._random(seed, label)))

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        if self.is_retrying:
            return work_out()  # Few jobs get this far, so it is not worth the memory.
        return self.context.remembered((self.challenge.folder, key), work_out)

    def public_random(self, label: str) -> Random:
        return self._random(PUBLIC_SEED, label)

    def _random(self, seed: str, label: str) -> Random:
        return Random(f"{seed} {self.challenge.id} {label or self.test_name}")

    # Answers

    def expected(self, case: Case) -> Any:
        """The model's records."""
        return self.judge.right_answer(case).records

    def run(self, case: Case, schedule: Schedule = LAPTOP) -> Any:
        """The job's records, in its order, right or wrong. The test fails if the job crashes."""
        judged = self.judged(case, schedule)
        if judged.run.failure or judged.comparison.malformed is not None:
            self.fail_on(judged)
        return judged.comparison.actual

    def check(self, case: Case, schedule: Schedule = LAPTOP) -> Any:
        """The job's records. The test fails, on the smallest case, unless they are the model's."""
        return self.verified(case, schedule).comparison.actual

    check_at_size = check

    def check_once(self, case: Case) -> None:
        """As `check`, but `robust` does not run the case again. For one that takes many rounds."""
        self.check(case)
        self.small_cases.pop(case.identity, None)

    def fail(self, message: str) -> NoReturn:
        """Fail the test with a message of its own."""
        raise CheckFailed(Finding(message, echo=self._has_explained))

    def answer_to(self, case: Case) -> Answer:
        return self.remembered(case.identity, lambda: self.judge.right_answer(case))

    def judged(self, case: Case, schedule: Schedule = LAPTOP) -> JudgedRun:
        schedule = self.judge.essential(case, schedule)
        key = case.identity, schedule
        if key not in self._runs:
            self._runs[key] = self.judge.run(case, schedule, answer=self.answer_to(case))
        judged = self._runs[key]
        if judged.passed and judged.is_small and schedule == LAPTOP and self.seed == PUBLIC_SEED:
            self.small_cases[case.identity] = case
        return judged

    def verified(self, case: Case, schedule: Schedule = LAPTOP) -> JudgedRun:
        """As `check`, but it gives the whole run, and spends no time on reading its records."""
        judged = self.judged(case, schedule)
        if not judged.passed:
            self.fail_on(judged)
        return judged

    def fail_on(self, judged: JudgedRun) -> NoReturn:
        """Only the first failure is explained, and one on a hidden input never is."""
        self.runaways += judged.is_runaway
        if self._has_explained or self.seed != PUBLIC_SEED:
            summary = evidence.in_brief(judged)
            raise CheckFailed(Finding(summary, failure=judged.run.failure, echo=True))
        self._has_explained = True
        raise CheckFailed(explain(self.judge, judged, self._own_diagnosis))

    def _own_diagnosis(self, case: Case, expected: Any, actual: Any) -> Any:
        return self._diagnose(self, case, expected, actual) if self._diagnose else None
