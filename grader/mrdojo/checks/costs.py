"""The half of the `job` fixture that checks what a job costs: laws of growth, and fixed budgets."""

from collections.abc import Callable
from random import Random
from typing import NoReturn

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import BUILT_IN
from mrdojo.checks.findings import CheckFailed, Finding
from mrdojo.checks.fixture import CheckedJob
from mrdojo.checks.laws import levelling, spreading, timing
from mrdojo.checks.laws.measuring import Runs, Verdict, WentWrong, verdict_on
from mrdojo.checks.results import NOT_COUNTED, Figure
from mrdojo.checks.shuffle import Shuffle
from mrdojo.engine.messages import Probes
from mrdojo.engine.schedule import Schedule

# Makes an input of about so many short lines. With one seed, it uses the same few keys at any size.
Grow = Callable[[Random, int], Case]
Law = Callable[[Runs], Verdict]


class JobUnderTest(CheckedJob):
    SPLITS = 4

    # Laws of growth

    def check_shuffle_growth(self, grow: Grow, diagnosis: str) -> None:
        """The shuffle grows no faster than the answer."""
        cases = self._sized(grow)
        self._obeys(lambda runs: levelling.shuffle(runs, cases, diagnosis), diagnosis)

    def check_memory_growth(
        self,
        grow: Grow,
        diagnosis: str = "holds-its-input",
        answer_may_be_held: bool = True,
        reducers_only: bool = False,
    ) -> None:
        """A task's memory grows no faster than the answer or, if it may not be held, not at all."""
        cases = self._sized(grow)

        def law(runs: Runs) -> Verdict:
            return levelling.memory(runs, cases, diagnosis, answer_may_be_held, reducers_only)

        self._obeys(law, diagnosis)

    def check_time_growth(self, small: Case, large: Case, diagnosis: str = "slows-down") -> None:
        """A task's processor time grows no faster than its input."""
        self._obeys(lambda runs: timing.with_more_input(runs, small, large, diagnosis), diagnosis)

    def check_spread(self, small: Case, large: Case, step_by_step: bool = False) -> None:
        """With 16 times the input on 16 machines, the busiest task's load stays about the same."""
        self._obeys(lambda runs: spreading.spread(runs, small, large, step_by_step), "one-key")

    def check_growth(self, small: Case, large: Case, factor: float, diagnosis: str) -> None:
        """A larger side file costs at most `factor` times the processor time, once it is loaded."""
        self._obeys(
            lambda runs: timing.with_longer_list(runs, small, large, factor, diagnosis), diagnosis
        )

    def leave_out(self, reason: str) -> NoReturn:
        """End a test that cannot be fair in this challenge. The self-check reports it."""
        self.notes.append(f"{NOT_COUNTED} {self.test_name}, because {reason}")
        pytest.skip(reason)

    # Fixed budgets

    def check_shuffle(self, case: Case, budget: int, diagnosis: str) -> None:
        """At most `budget` bytes reach the reducers, over all steps."""

        def within_budget(runs: Runs) -> Verdict:
            sent = self._shuffle(runs, case, reducers=1)
            cause = "heavy-records" if sent.is_heavy else diagnosis
            return verdict_on(Figure("bytes shuffled", sent.bytes, budget), cause, [])

        self._report(self._verdict(within_budget, diagnosis))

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

        def within_budget(runs: Runs) -> Verdict:
            value = measure(case, self._shuffle(runs, case, reducers))
            return verdict_on(Figure(unit, value, budget), diagnosis, [])

        self._report(self._verdict(within_budget, diagnosis))

    def check_reads(self, case: Case, option: str, budget: int) -> None:
        """No task reads the side file of this option more than `budget` times."""
        cause = "side-file-reread"

        def within_budget(runs: Runs) -> Verdict:
            run = runs.right(case, probes=Probes(count_reads_of=f"{option}.txt")).run
            reads = max(task.file_reads for task in run.tasks)
            times = "once" if reads == 1 else f"{reads:,} times"
            sentence = f"A task reads the file {times}. The limit is {budget}."
            return verdict_on(
                Figure("reads in one task", reads, budget, False, sentence), cause, []
            )

        self._report(self._verdict(within_budget, cause))

    def _shuffle(self, runs: Runs, case: Case, reducers: int) -> Shuffle:
        # Only a new process makes sure that no data goes round the shuffle.
        schedule = Schedule(splits=self.SPLITS, reducers=reducers)
        return Shuffle(runs.right(case, schedule, Probes(fresh_reducers=True)).run)

    def _sized(self, grow: Grow) -> Callable[[int], Case]:
        label = f"{self.test_name} {self.figures_taken}"

        def case_of(size: int) -> Case:
            return self.remembered((label, size), lambda: grow(self.public_random(label), size))

        return case_of

    def _obeys(self, law: Law, cause: str) -> None:
        """A law holds for every sound job, so it is unfair if the reference job breaks it."""
        key = "reference breaks", self.test_name, self.figures_taken, self.seed
        verdict = self._verdict(law, cause)
        is_broken = isinstance(verdict, WentWrong) or verdict.finding is not None
        if is_broken and self.remembered(key, lambda: self._reference_breaks(law)):
            if self.challenge.folder.parent == BUILT_IN:
                raise RuntimeError("the kit's own solution fails this check on this machine")
            self.leave_out("the challenge's own solution fails it.")
        self._report(verdict)

    def _reference_breaks(self, law: Law) -> bool:
        if not self.challenge.solution.is_file():
            return False
        judge = self.context.judge(self.challenge, self.challenge.solution)
        # No process may run both the reference and the job, which could read it from memory.
        self.context.workers.reset()
        try:
            return law(Runs(judge, self.answer_to)).finding is not None
        except WentWrong:
            return True
        finally:
            self.context.workers.reset()

    def _verdict(self, law: Law, cause: str) -> Verdict | WentWrong:
        try:
            return law(Runs(self.judge, self.answer_to))
        except WentWrong as wrong:
            failure = wrong.judged.run.failure
            if failure and wrong.judged.is_runaway:
                return Verdict(None, Finding(failure.message, cause, stopped_at=failure))
            return wrong

    def _report(self, verdict: Verdict | WentWrong) -> None:
        self.figures_taken += 1
        if isinstance(verdict, WentWrong):
            self.fail_on(verdict.judged)
        self.figure = verdict.figure
        if verdict.finding:
            raise CheckFailed(verdict.finding)
