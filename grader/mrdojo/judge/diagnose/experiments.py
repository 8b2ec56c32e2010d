"""Runs a failed job again with one thing changed."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Probes
from mrdojo.engine.results import Run
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.judge import UNWATCHED, InvalidCase, Judge, JudgedRun

WATCHED = Probes(events=True)
MOST_STEPS = 150  # Experiments on a longer run would use up the job's tasks.
# A challenge's `diagnose` is given a case, the right records and the job's. It returns the cause
# that fits them, or yields every one that does.
OwnDiagnosis = Callable[[Case, Any, Any], str | Iterable[str] | None]


@dataclass
class Experiments:
    """A cause must explain the first failure as well as the shrunk one, where chance plays more."""

    judge: Judge
    first: JudgedRun
    smallest: JudgedRun
    own_diagnosis: OwnDiagnosis | None

    @property
    def can_experiment(self) -> bool:
        smallest = self.smallest
        is_short = 0 < len(smallest.run.steps) <= MOST_STEPS
        return smallest.is_small and is_short and not smallest.is_runaway

    @property
    def has_combiner(self) -> bool:
        return any(step_run.step.has_combiner for step_run in self.smallest.run.steps)

    def watch(self, case: Case, schedule: Schedule) -> Run:
        return self.judge.job.run(case.inputs(), schedule, WATCHED)

    @cached_property
    def witnesses(self) -> list[JudgedRun]:
        """The shrunk failure and, if it is cheap to run and fails alike, the first."""
        first, smallest = self.first, self.smallest
        if first.case is smallest.case or not first.is_small:
            return [smallest]
        if first.schedule != smallest.schedule:
            first = self.judge.run(first.case, smallest.schedule, answer=first.answer)
        return [smallest] if first.passed or first.is_runaway else [smallest, first]

    @cached_property
    def watched(self) -> Run:
        return self.watch(self.smallest.case, self.smallest.schedule)

    def mended_by(
        self,
        probes: Probes = UNWATCHED,
        change: Callable[[Case], Case] = lambda case: case,
        **choices: Any,
    ) -> bool:
        try:
            return all(
                self.judge.run(change(w.case), replace(w.schedule, **choices), probes).passed
                for w in self.witnesses
            )
        except InvalidCase:
            return False  # The change made the input invalid.

    def map_output(self, splits: int) -> tuple[Counter[tuple[str, str]], int]:
        """What the first mappers yield while reading, and how many records they yield after."""
        schedule = replace(self.smallest.schedule, splits=splits)
        run = self.watch(self.smallest.case, schedule)
        while_reading: Counter[tuple[str, str]] = Counter()
        afterwards = 0
        for task in (task for step in run.steps[:1] for task in step.maps):
            reading = False
            for event in (event for event in task.events if event.stage == "mapper"):
                if event.kind != "out":
                    reading = event.kind == "in"
                elif reading:
                    while_reading[event.key, event.value] += 1
                else:
                    afterwards += 1
        return while_reading, afterwards
