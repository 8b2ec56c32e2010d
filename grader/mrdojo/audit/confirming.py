"""Makes sure that a difference is a fault, and cuts it down to the few lines that show it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from mrdojo.audit import trials
from mrdojo.audit.oracle import Oracle
from mrdojo.audit.rounding import Rounding
from mrdojo.audit.sampling import Sampler, fields_of, line_count
from mrdojo.catalog.cases import Case, as_bytes, as_text
from mrdojo.engine.schedule import EACH_LINE, Schedule
from mrdojo.judge.explain import smallest_failure
from mrdojo.judge.judge import InvalidCase, Judge, JudgedRun, OutOfTime
from mrdojo.judge.shrink import FEW_LINES, Effort, Shrinker

NARROW_BYTES = 4000
# What is left of the time after shrinking is for finding the cause.
SHARE_FOR_SHRINKING = 0.88
# A job that tosses one coin would give the same answer so many times in one audit of 4,096.
REPEATS = 12
EFFORT = Effort(runs=300, bytes=1 << 40)  # The clock is the limit.


class ByChance(Exception):
    """The job's answer changes even when its schedule does not."""


class Confirmer:
    def __init__(self, oracle: Oracle, sampler: Sampler) -> None:
        self.oracle, self.sampler, self.clock = oracle, sampler, sampler.clock
        self.rounding = Rounding(oracle)
        self.has_met_rounding = False

    def smallest(self, suspect: JudgedRun, any_order: bool = True) -> JudgedRun | None:
        """The fault on as few lines as will show it, or None if it is no fault. Raises ByChance."""
        judge = self.oracle.judge(any_order)
        self.clock.begin("making sure of a difference")
        for candidate in self._on_fewer_lines_first(judge, suspect):
            if self.rounding.explains(candidate):
                self.has_met_rounding = True
                continue
            self._refuse_chance(judge, candidate, repeats=1)
            if fault := self._shrunk(judge, candidate):
                return fault
        return None

    def _shrunk(self, judge: Judge, judged: JudgedRun) -> JudgedRun | None:
        self.clock.doing = "shrinking the input"
        with self.clock.until(SHARE_FOR_SHRINKING):
            in_piles = judged.schedule == trials.IN_PILES
            fault = _under_a_true_schedule(judge, judged.case) if in_piles else judged
            if not fault:
                return None
            smallest = smallest_failure(judge, fault, EFFORT)
        with suppress(OutOfTime):
            if smallest.is_small:
                self._refuse_chance(judge, smallest, REPEATS)
                if not smallest.run.failure and self.oracle.was_unlucky(judge, smallest):
                    raise ByChance
                if self.rounding.explains(smallest):
                    return fault  # Shrinking has lost the fault, and kept only noise.
        return smallest

    def _refuse_chance(self, judge: Judge, judged: JudgedRun, repeats: int) -> None:
        if not judged.run.failure and self.oracle.is_by_chance(judge, judged, repeats):
            raise ByChance

    def _on_fewer_lines_first(self, judge: Judge, suspect: JudgedRun) -> Iterator[JudgedRun]:
        """A good guess at the lines that matter saves many long runs."""
        if suspect.case.size > 2 * NARROW_BYTES and not self.sampler.keeps_files_whole:
            for case in self.sampler.stretches(NARROW_BYTES), _lines_with_its_key(suspect):
                with suppress(InvalidCase):
                    judged = trials.run(judge, case, suspect.schedule)
                    if not judged.passed:
                        yield judged
            if self._depends_on_one_cut(judge, suspect):
                yield trials.run(judge, suspect.case, trials.IN_PILES)
        yield suspect

    def _depends_on_one_cut(self, judge: Judge, suspect: JudgedRun) -> bool:
        """Taking out any line would move that cut, so such a fault shrinks better in piles."""
        if not self.oracle.job.takes_lines_in_any_order or suspect.schedule == trials.IN_PILES:
            return False
        only_cut = Schedule(splits=suspect.schedule.splits, isolated=True)
        if judge.run(suspect.case, only_cut).passed:
            return False
        return not trials.run(judge, suspect.case, trials.IN_PILES).passed


def _lines_with_its_key(judged: JudgedRun) -> Case:
    """Each file's first line, and those that have the words of a key that came out wrong."""
    found = judged.comparison
    keys = [record[0] for record in [*found.different, *found.missing, *found.extra]]
    if judged.run.failure:
        keys = [judged.run.failure.record]
    words = fields_of(as_bytes(keys[0]).lower())[:2] if keys else []
    files = {}
    for name, text in judged.case.files.items():
        lines = as_bytes(text).splitlines(keepends=True)
        kept = lines[1:] if words else []
        for word in words:
            kept = [line for line in kept if word in line.lower()]
        files[name] = as_text(b"".join(lines[:1] + kept))
    return replace(judged.case, files=files)


def _under_a_true_schedule(judge: Judge, case: Case) -> JudgedRun | None:
    """No cluster deals lines into piles. But once the lines are few, each can have its own task."""

    def fails(candidate: Case, schedule: Schedule) -> bool:
        with suppress(InvalidCase):
            return schedule == trials.IN_PILES and not trials.run(judge, candidate, schedule).passed
        return False

    shrinker = Shrinker(case, trials.IN_PILES, fails, judge.input_kind, EFFORT)
    shrinker.shrink()
    if line_count(shrinker.case) > 10 * FEW_LINES:
        return None
    judged = judge.run(shrinker.case, replace(trials.IN_PILES, splits=EACH_LINE))
    return None if judged.passed else judged
