"""Runs a failed job again with one thing changed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from mrdojo.catalog.cases import Case
from mrdojo.checks.explain.shrinking import is_runaway
from mrdojo.checks.judge import UNWATCHED, Judge, JudgedRun
from mrdojo.engine.messages import Probes
from mrdojo.engine.results import Run
from mrdojo.errors import UserError

SMALL_BYTES = 20_000
WATCHED = Probes(events=True)


class Experiments:
    """A cause must explain the first failure as well as the shrunk one, where chance plays more."""

    def __init__(self, judge: Judge, first: JudgedRun, smallest: JudgedRun) -> None:
        self.judge, self.first, self.smallest = judge, first, smallest
        self.small = smallest.case.inputs().size <= SMALL_BYTES
        self.has_combiner = any(step.step.has_combiner for step in smallest.run.steps)

    @cached_property
    def witnesses(self) -> list[JudgedRun]:
        """The shrunk failure and, if it is cheap to run and fails alike, the first."""
        first, smallest = self.first, self.smallest
        if first.case is smallest.case or first.case.inputs().size >= SMALL_BYTES:
            return [smallest]
        if first.schedule != smallest.schedule:
            first = self.judge.attempt(first.case, smallest.schedule, answer=first.answer)
        return [smallest] if first.passed or is_runaway(first) else [smallest, first]

    @cached_property
    def watched(self) -> Run:
        return self.judge.run(self.smallest.case, self.smallest.schedule, WATCHED)

    def mended_by(
        self,
        probes: Probes = UNWATCHED,
        change: Callable[[Case], Case] = lambda case: case,
        **choices: Any,
    ) -> bool:
        try:
            return all(
                self.judge.attempt(change(w.case), replace(w.schedule, **choices), probes).passed
                for w in self.witnesses
            )
        except UserError:
            return False  # The change made the input invalid.

    def map_output(self, splits: int) -> tuple[Counter[tuple[str, str]], int]:
        """What the first mappers yield while reading, and how many records they yield after."""
        schedule = replace(self.smallest.schedule, splits=splits)
        run = self.judge.run(self.smallest.case, schedule, WATCHED)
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
