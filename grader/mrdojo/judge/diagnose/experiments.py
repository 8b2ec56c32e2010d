"""Runs a failed job again with one thing changed."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase, digits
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
    other_cases: Sequence[Case] = ()
    # What the experiment that found the cause has seen, under labels for the evidence.
    facts: dict[str, str] = field(default_factory=dict)

    @property
    def can_experiment(self) -> bool:
        smallest = self.smallest
        is_short = 0 < len(smallest.run.steps) <= MOST_STEPS
        return smallest.is_small and is_short and not smallest.is_runaway

    @property
    def has_combiner(self) -> bool:
        return any(step_run.step.has_combiner for step_run in self.smallest.run.steps)

    def watch(self, case: Case, schedule: Schedule) -> Run:
        run = self.judge.job.run(case.inputs(), schedule, WATCHED)
        if any(task.has_more_events for task in run.tasks):
            for task in run.tasks:
                task.events = []  # A part of what happened could point to a cause that is not true.
        return run

    @cached_property
    def failures(self) -> list[JudgedRun]:
        """The shrunk failure and, if it is cheap to run and fails alike, the first."""
        first, smallest = self.first, self.smallest
        if first.case is smallest.case or not first.is_small:
            return [smallest]
        if first.schedule != smallest.schedule:
            first = self.judge.run(first.case, smallest.schedule, answer=first.answer)
        return [smallest] if first.passed or first.is_runaway else [smallest, first]

    @cached_property
    def wrong_answers(self) -> list[JudgedRun]:
        """Those failures, and the wrong answers that the job gives in the other cases."""
        others = []
        for case in self.other_cases:
            with suppress(InvalidCase):
                others.append(self.judge.run(case))
        return self.failures + [run for run in others if not (run.passed or run.run.failure)]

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
                self.judge.run(change(f.case), replace(f.schedule, **choices), probes).passed
                for f in self.failures
            )
        except InvalidCase:
            return False  # The change made the input invalid.

    def passes_with(self, **choices: Any) -> bool:
        """Whether the job is right on the shrunk input, with these choices in its schedule."""
        failed = self.smallest
        schedule = replace(failed.schedule, **choices)
        return self.judge.run(failed.case, schedule, answer=failed.answer).passed


def decoded(text: str) -> Any:
    """A key or value of an event, or None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def disguised(text: str, shift: int = 1) -> str:
    """Other text of the same length and form: each letter and digit is moved along its alphabet."""
    alphabets = ascii_lowercase, ascii_uppercase, digits
    moved = "".join(alphabet[shift:] + alphabet[:shift] for alphabet in alphabets)
    return text.translate(str.maketrans("".join(alphabets), moved))
