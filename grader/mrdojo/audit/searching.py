"""Runs the job under one schedule after another, and yields each run that disagrees."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from mrdojo.audit import trials
from mrdojo.audit.oracle import FAR, Oracle
from mrdojo.audit.results import Tried
from mrdojo.audit.sampling import Sampler, line_count
from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Probes
from mrdojo.engine.results import Run
from mrdojo.engine.runners.graded import Inputs
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.evidence import describe_schedule
from mrdojo.judge.judge import LAPTOP, InvalidCase, JudgedRun
from mrdojo.judge.laws.shuffle_size import StepShuffle

FEW_LINES, SOME_LINES = 24, 100
MORE_REDUCERS = range(4, 40)


class Search:
    def __init__(self, oracle: Oracle, sampler: Sampler, case: Case) -> None:
        self.oracle, self.job, self.sampler, self.case = oracle, oracle.job, sampler, case
        self.tried: list[Tried] = []
        self.in_another_order: JudgedRun | None = None  # a run that differs only in its lists
        self._parted: set[int] = set()  # the steps whose keys have gone to more than one reducer

    def suspects(self, on_a_laptop: Run) -> Iterator[JudgedRun]:
        if self.oracle.schedule != LAPTOP:
            yield from self._try(self.case, LAPTOP)
        # The quick runs come first, so that the time does not run out before them.
        line_bytes = max(1, self.case.size // line_count(self.case))
        few_lines = self.sampler.stretches(FEW_LINES * line_bytes)
        if few_lines.size < 10 * FEW_LINES * line_bytes:  # Some jobs take only whole files.
            for schedule in trials.ON_A_FEW_LINES:
                yield from self._try(few_lines, schedule)
            if self.job.stage.plan.wants_docnos:
                yield from self._far_into_the_input(few_lines)
        if not self.sampler.keeps_files_whole:
            some_lines = self.sampler.stretches(SOME_LINES * line_bytes)
            yield from self._try(trials.with_lines_twice(some_lines), trials.ON_LINES_TWICE)
        if self._minds_being_idle(on_a_laptop):
            yield from self._with_idle_reducers(line_bytes)
        for schedule in trials.ON_THE_INPUT:
            yield from self._try(self.case, trials.for_files(schedule, self.case))
        # A few keys may all have gone to one reducer by chance.
        for reducers in MORE_REDUCERS:
            if not self._has_keys_to_part(on_a_laptop):
                break
            yield from self._try(self.case, replace(trials.CLUSTER, reducers=reducers))
        if self.job.takes_lines_in_any_order:
            yield from self._try(self.case, trials.IN_PILES)

    def _try(self, case: Case, schedule: Schedule) -> Iterator[JudgedRun]:
        if not self.job.has_combiner:
            schedule = schedule.without("combiner")
        self.job.clock.begin(f"trying schedule {len(self.tried) + 1}")
        try:
            judged = trials.run(self.oracle.judge(any_order=False), case, schedule)
        except InvalidCase:
            return
        self.tried.append(Tried(line_count(case), _described(case, schedule)))
        for step_run in judged.run.steps if case is self.case else ():
            if len({block.partition for task in step_run.maps for block in task.blocks}) > 1:
                self._parted.add(step_run.number)
        if not (judged.passed or judged.run.failure):
            output = b"".join(piece.data for piece in judged.run.output)
            in_any_order = self.oracle.judge().compare(judged.answer, output)
            if in_any_order.matches and schedule != trials.IN_PILES:
                self.in_another_order = self.in_another_order or judged
            judged = replace(judged, comparison=in_any_order)
        if not judged.passed:
            yield judged

    def _far_into_the_input(self, case: Case) -> Iterator[JudgedRun]:
        """Let the docnos get a digit longer after the first line."""
        case = replace(case, first_docno=FAR - 1)
        with suppress(InvalidCase):
            judge = self.oracle.judge(any_order=False)
            outputs = [self.oracle.output(case, seed) for seed in (1, 2)]
            # Otherwise the job computes with its docnos, and its answer may rightly change.
            if all(judge.compare(judge.right_answer(case), each).matches for each in outputs):
                yield from self._try(case, LAPTOP)

    def _minds_being_idle(self, run: Run) -> bool:
        """Start each step's reducer with no input, as one of several."""
        tasks = {task.step_number: task for step_run in run.steps for task in step_run.given}
        for task in tasks.values():
            if not (task.split or task.step.pinned_reducers):
                idle = replace(task, blocks=[], reducers=2, probes=Probes(keeps_idle_output=True))
                outcome = self.job.run_again(Inputs({}, []), idle)
                self.tried.append(Tried(0, f"a reducer of step {task.step_number + 1} is idle"))
                if outcome.failure or outcome.records_out:
                    return True
        return False

    def _with_idle_reducers(self, line_bytes: int) -> Iterator[JudgedRun]:
        """Look for an input with so few keys that the trouble shows in a whole run."""
        for schedule in trials.WITH_IDLE_REDUCERS:
            size = line_bytes
            while size < 4 * self.case.size:
                for judged in self._try(self.sampler.stretches(size), schedule):
                    if has_idle_trouble(judged.run):
                        yield judged
                size *= 4

    def _has_keys_to_part(self, run: Run) -> bool:
        return any(
            len(StepShuffle(step_run).bytes_by_key) > 1
            for step_run in run.steps
            if step_run.number not in self._parted and not step_run.step.pinned_reducers
        )


def has_idle_trouble(run: Run) -> bool:
    """Whether a reducer that had no input crashed, or wrote a record."""
    return any(
        not (task.split or task.blocks) and (outcome.failure or outcome.records_out)
        for step_run in run.steps
        for task, outcome in zip(step_run.given, step_run.tasks, strict=False)
    )


def _described(case: Case, schedule: Schedule) -> str:
    """In words, without what every schedule here has in common."""
    if case.first_docno:
        return "docnos go from 11 digits to 12"
    if schedule == trials.IN_PILES:
        return "each line is parted from its neighbours"
    return describe_schedule(schedule.without(*trials.CLUSTER.differences())) or "1 map task"
