"""The half of the `job` fixture that checks what a job costs."""

import sys
from collections.abc import Callable
from dataclasses import replace

from mrdojo.catalog.cases import Case, text_of
from mrdojo.checks.findings import CheckFailed, Finding
from mrdojo.checks.fixture import CheckedJob
from mrdojo.checks.judge import LAPTOP, UNWATCHED, JudgedRun
from mrdojo.checks.results import Figure
from mrdojo.checks.shuffle import Shuffle
from mrdojo.engine.messages import Probes
from mrdojo.engine.schedule import Schedule

# Windows counts processor time in ticks of 16 ms.
LEAST_SECONDS = 0.03 if sys.platform == "win32" else 0.002
TIMING_TRIES = 3


class JobUnderTest(CheckedJob):
    SPLITS = 4

    def check_shuffle(self, case: Case, budget: int, diagnosis: str) -> None:
        """At most `budget` bytes reach the reducers, over all steps."""
        shuffle = self._shuffle(case, 1, diagnosis)
        cause = "heavy-records" if shuffle.has_heavy_records else diagnosis
        self._within(Figure("bytes shuffled", shuffle.bytes, budget), cause)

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
        shuffle = self._shuffle(case, reducers, diagnosis)
        self._within(Figure(unit, measure(case, shuffle), budget), diagnosis)

    def check_reads(self, case: Case, option: str, budget: int) -> None:
        """No task reads the side file of this option more than `budget` times."""
        cause, probes = "side-file-reread", Probes(count_reads_of=f"{option}.txt")
        run = self._right(case, cause, Schedule(splits=self.SPLITS), probes).run
        reads = max(task.file_reads for task in run.tasks)
        self._within(Figure("reads of the file in one task", reads, budget), cause)

    def check_growth(self, small: Case, large: Case, factor: float, diagnosis: str) -> None:
        """A larger side file costs at most `factor` times the processor time, once it is loaded."""
        one_line = {name: text_of(text.split("\n", 1)[:1]) for name, text in large.files.items()}
        for _ in range(TIMING_TRIES):  # Noise only ever adds time, so the best try counts.
            loading = self._right(replace(large, files=one_line), diagnosis).run.cpu_seconds
            base = max(self._right(small, diagnosis).run.cpu_seconds, LEAST_SECONDS)
            limit = loading + 2 * factor * base
            judged = self.judge.run(large, answer=self.answer_to(large), task_seconds=limit)
            figure = Figure("times the processor time", 2 * factor, factor, stopped=True)
            if judged.passed:
                figure = Figure(
                    figure.unit, max(0, judged.run.cpu_seconds - loading) / base, factor
                )
            elif not judged.is_runaway:
                self.fail_on(judged)
            if figure.value <= factor:
                break
        self._within(figure, diagnosis)

    def _shuffle(self, case: Case, reducers: int, cause: str) -> Shuffle:
        # Only a new process makes sure that no data goes round the shuffle.
        probes = Probes(fresh_reducers=True)
        return Shuffle(self._right(case, cause, Schedule(self.SPLITS, reducers), probes).run)

    def _right(
        self, case: Case, cause: str, schedule: Schedule = LAPTOP, probes: Probes = UNWATCHED
    ) -> JudgedRun:
        judged = self.judge.run(case, schedule, probes, self.answer_to(case))
        if judged.run.failure and judged.is_runaway:
            raise CheckFailed(Finding(judged.run.failure.message, cause))
        if not judged.passed:
            self.fail_on(judged)
        return judged

    def _within(self, figure: Figure, cause: str) -> None:
        self.figure = figure
        if figure.value > figure.budget:
            raise CheckFailed(Finding(str(figure), cause))
