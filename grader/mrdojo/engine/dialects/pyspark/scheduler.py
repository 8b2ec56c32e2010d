"""Runs a program's stages one task at a time, as the schedule says, and reports on each."""

import os
import pickle
import random
import signal
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pyspark import TaskContext, accumulators
from pyspark.core.rdd import portable_hash

from mrdojo.engine.dialects.pyspark import records
from mrdojo.engine.dialects.pyspark.calls import Call, TaskFailed, only_on_the_driver, pickled
from mrdojo.engine.dialects.pyspark.partitions import Chosen, MapOutput, Node, Shuffled
from mrdojo.engine.dialects.pyspark.tasks import MeteredTask, Task
from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.messages import (
    DRIVER,
    KeyRules,
    Outcome,
    Piece,
    ProgramStage,
    Split,
    StageReport,
    Step,
    WholeRun,
)
from mrdojo.engine.shuffle import blocks, codec
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.task.probes import counting_reads

T = TypeVar("T")
Write = Callable[[int, Iterator[Any], Outcome], T]  # is given a partition's number and records

DEALT_AT_A_TIME = 10  # by `repartition`, as in PySpark
ENDLESS_ROUNDS = "EndlessRounds"  # an error type, as for a loop of steps
_SORTS = ("sortBy", "sortByKey")
# What a law of growth finds, and the cause to name if it finds it in such a stage.
_OF_AN_ACTION = dict.fromkeys(
    ("one-key", "few-reducers", "no-local-aggregation", "heavy-records", "late-filter"),
    "collects-what-grows",
)
_OF_GROUPS = {"no-local-aggregation": "groups-to-add-up"}
_OF_ALL_PAIRS = dict.fromkeys(("slows-down", "cross-product", "timeout"), "cartesian-product")


def step_for(stage: ProgramStage | None, reducers: int | None) -> Step:
    """A stage as the rest of the engine sees it. With no `reducers`, it writes the answer."""
    pinned = None if isinstance(reducers, Chosen) else reducers
    return Step(
        True, False, reducers is not None, False, True, KeyRules(), pinned, {}, [], stage=stage
    )


class Scheduler:
    def __init__(self, whole: WholeRun, outcome: Outcome) -> None:
        self.whole, self.stages = whole, outcome.stages
        self.schedule, self.probes = whole.schedule, whole.probes
        self.is_in_a_task = False
        self._last_failure: tuple[BaseException, str] | None = None  # of a task, and where it was
        self.after_a_task: Callable[[Task], None] = lambda task: None
        self.before_any_stage = outcome.start_up = Outcome()
        self._running: tuple[StageReport, Task] | None = None
        self._rounds: dict[str, int] = defaultdict(int)
        self._since = time.process_time()
        self._timed = self.before_any_stage  # what the time that passes is added to
        self._time(self._timed)

    # What a stage ends in

    def collect(self, node: Node, numbers: Sequence[int], call: Call) -> list[Any]:
        """An action: these partitions are sent to the driver."""
        # A sort takes a few keys for each partition, however many there are to sort.
        is_counted = node.has_input and call.method not in _SORTS

        def send(number: int, given: Iterator[Any], outcome: Outcome) -> bytes:
            results = list(given)
            if is_counted:
                self._note_block(outcome, records.under(records.TO_THE_DRIVER, results), 0)
            return pickled(results, "a record")

        self._run_shuffles_before(node)
        stage = ProgramStage(f"the stage that ends in {call}", DRIVER, dict(_OF_AN_ACTION))
        sent = self._run_stage(node, numbers, StageReport(call.place, step_for(stage, 1), 1), send)
        return [record for data in sent for record in pickle.loads(data)]

    def write_answer(self, node: Node) -> None:
        def write(number: int, given: Iterator[Any], outcome: Outcome) -> None:
            _note_answer(outcome, given)

        self._run_shuffles_before(node)
        step = step_for(ProgramStage("the stage that writes the answer"), None)
        self._run_stage(node, range(node.count), StageReport("answer", step, 1), write)

    def write_from_the_driver(self, answer: Iterable[Any]) -> None:
        lines = list(answer)  # A generator may still run stages.
        if not self.stages:
            stage = ProgramStage(DRIVER, DRIVER)
            nothing = [Split(Piece(), "")]
            self.stages.append(StageReport("driver", step_for(stage, 1), 1, nothing, [Outcome()]))
        last = self.stages[-1]
        if not (last.step.has_reducer or last.tasks):
            last.splits, last.tasks = [Split(Piece(), "")], [Outcome()]
        _note_answer(last.driver if last.step.has_reducer else last.tasks[-1], lines)

    def save(self, node: Node, call: Call) -> list[bytes]:
        """The text that `saveAsTextFile` writes for each partition."""

        def write(number: int, given: Iterator[Any], outcome: Outcome) -> bytes:
            lines = [each if isinstance(each, bytes) else str(each).encode() for each in given]
            text = b"".join(line + b"\n" for line in lines)
            outcome.records_out, outcome.bytes_out = len(lines), len(text)
            return text

        self._run_shuffles_before(node)
        step = step_for(ProgramStage(f"the stage that ends in {call}"), None)
        return self._run_stage(node, range(node.count), StageReport(call.place, step, 1), write)

    def finish(self) -> None:
        if self._running:  # It is out of time, and will be stopped where it is.
            _note_what_was_read(*self._running)
        self._time(Outcome())
        if self.whole.task_seconds and hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _run_shuffles_before(self, last: Node) -> None:
        """As in Spark, a shuffle's output is kept, so its stage runs only once."""
        waiting, seen = [(last, False)], set()
        while waiting:
            node, has_its_parents = waiting.pop()
            if has_its_parents:
                assert isinstance(node, Shuffled)
                self._run_shuffle(node)
                continue
            is_all_cached = node.cache is not None and len(node.cache) == node.count
            is_done = isinstance(node, Shuffled) and node.outputs is not None
            if not (node in seen or is_all_cached or is_done):
                seen.add(node)
                waiting += [(node, True)] if isinstance(node, Shuffled) else []
                waiting += [(parent, False) for parent in reversed(node.parents)]

    def _run_shuffle(self, shuffle: Shuffled) -> None:
        [parent], call = shuffle.parents, shuffle.call
        causes = dict(_OF_GROUPS) if shuffle.has_groups else {}
        if call.method in _SORTS:
            causes["one-key"] = "ties-in-a-sort"
        elif not shuffle.home:  # Its records have no keys, and are filed under their partitions.
            causes["one-key"] = "few-partitions"
        stage = ProgramStage(f"the stage that ends in {call}", f"a task after {call}", causes)
        step, write = step_for(stage, shuffle.count), partial(self._write_shuffle, shuffle)
        shuffle.stage = len(self.stages)
        tries = 2 if self.schedule.combiner in ("twice", "nested") else 1
        report = StageReport(call.place, step, int(shuffle.count))
        shuffle.outputs = self._run_stage(parent, range(parent.count), report, write, tries)

    def _write_shuffle(
        self, shuffle: Shuffled, number: int, given: Iterator[Any], outcome: Outcome
    ) -> MapOutput:
        shares: dict[int, list[Any]] = defaultdict(list)
        home, count = shuffle.home, shuffle.count
        if home:
            for key, value in given:
                shares[home(key) % count].append((key, value))
        else:
            for place, record in enumerate(given):
                shares[(number + place // DEALT_AT_A_TIME) % count].append(record)
        output = MapOutput()
        for partition, share in shares.items():
            output.blocks[partition] = pickled(share, "a record")
            if not shuffle.has_input:  # A side file is no part of the shuffle that is counted.
                output.counts[partition] = len(share)
                output.sizes[partition] = len(output.blocks[partition])
                continue
            if not home:
                batch = records.under(str(partition), share)
            else:
                batch = records.by_key(share, shuffle.has_groups)
                if home is not portable_hash:
                    batch = records.by_home([home(key) for key, _ in share], batch)
            counted = self._note_block(outcome, batch, partition)
            output.counts[partition], output.sizes[partition] = counted
        return output

    def _note_block(self, outcome: Outcome, batch: Batch, partition: int) -> tuple[int, int]:
        """Count these records as shuffled, and return their number and size."""
        count, size = blocks.measured(self.stages[-1].step, batch)
        outcome.records_out += count
        outcome.bytes_out += size
        if self.whole.keeps_blocks:
            outcome.blocks += blocks.to_blocks(batch, partition, 1 << 30, Piece)
        return count, size

    # Stages and tasks

    def _run_stage(
        self,
        node: Node,
        numbers: Sequence[int],
        report: StageReport,
        write: Write[T],
        tries: int = 1,
    ) -> list[T]:
        if self.is_in_a_task:
            raise only_on_the_driver("An RDD")
        self._count_round(report)
        self.stages.append(report)
        results = []
        for number in numbers:
            report.splits.append(Split(Piece(), ""))
            report.tasks.append(Outcome())
            if (len(self.stages) - 1, len(report.tasks) - 1) in self.whole.metered:
                with self._as_a_task(number, 0, Outcome(), keeps_counts=False):
                    MeteredTask(self.schedule, self.probes, report.tasks[-1]).measure(
                        (node, number)
                    )
            for attempt in range(tries):
                task = Task(self.schedule, self.probes)
                outcome = report.tasks[-1] if attempt == tries - 1 else Outcome()
                self._running = report, task
                try:
                    with self._as_a_task(number, attempt, outcome):
                        result = write(number, task.read(node, number), outcome)
                finally:
                    _note_what_was_read(report, task)
                    self._running = None
            results.append(result)
            _undo_changes_to_classes(task)
            self.after_a_task(task)
        self._time(report.driver)
        return results

    def _count_round(self, report: StageReport) -> None:
        self._rounds[report.place] += 1
        most, stage = self.whole.most_rounds, report.step.stage
        if most and stage and self._rounds[report.place] > most:
            message = f"The job had run {stage.name} {most:,} times, and was stopped."
            raise Refusal("limit", message, error_type=ENDLESS_ROUNDS)

    @contextmanager
    def _as_a_task(
        self, number: int, attempt: int, outcome: Outcome, keeps_counts: bool = True
    ) -> Iterator[None]:
        """A task has its own accumulators and random numbers, and may lack the driver's files."""
        registry = accumulators._accumulatorRegistry
        drivers, drivers_random = dict(registry), random.getstate()
        self._time(outcome)
        self.is_in_a_task = True
        with ExitStack() as undo:
            undo.callback(random.setstate, drivers_random)
            random.seed(hash((self.schedule.seed, len(self.stages), number, attempt)))
            if self.schedule.declared_files_only:
                elsewhere = tempfile.mkdtemp()
                undo.callback(_remove_if_empty, elsewhere)
                undo.callback(os.chdir, os.getcwd())
                os.chdir(elsewhere)
            if self.probes.count_reads_of:
                undo.enter_context(counting_reads(self.probes.count_reads_of, outcome))
            _set_task_context(len(self.stages) - 1, number, attempt)
            undo.callback(TaskContext._setTaskContext, None)
            registry.clear()
            undo.callback(registry.update, drivers)
            try:
                yield
            except BaseException as error:
                self._last_failure = error, self.where()
                if isinstance(error, Exception):
                    raise TaskFailed(error) from None
                raise
            finally:
                self.is_in_a_task = False  # The driver may catch the error, and go on.
            added = [(drivers[aid], own._value) for aid, own in registry.items() if aid in drivers]
        for accumulator, amount in added if keeps_counts else ():
            accumulator.add(amount)

    def _time(self, outcome: Outcome) -> None:
        """From now on, processor time goes to this outcome, which gets a whole task's worth."""
        now = time.process_time()
        self._timed.cost.seconds += now - self._since
        self._timed, self._since = outcome, now
        if self.whole.task_seconds and hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, self.whole.task_seconds)

    def where(self, error: BaseException | None = None) -> str:
        """Where this error was raised, or else where the program is."""
        if self._last_failure and self._last_failure[0] is error:
            return self._last_failure[1]
        stage = self.stages[-1].step.stage if self.is_in_a_task else None
        return f"In a task of {stage.name}" if stage else "On the driver"


def _note_answer(outcome: Outcome, answer: Iterable[Any]) -> None:
    lines = records.answer_lines(answer)
    outcome.output = Piece(codec.bytes_of(lines))
    outcome.records_out, outcome.bytes_out = len(lines), outcome.output.size


def _note_what_was_read(report: StageReport, task: Task) -> None:
    stage, outcome = report.step.stage, report.tasks[-1]
    assert stage
    outcome.cost.bytes_in, outcome.records_in = task.bytes_in, task.records_in
    outcome.records_mapped, outcome.bytes_mapped = outcome.records_out, outcome.bytes_out
    if task.split:
        is_shown = task.probes.events and task.split.name and task.bytes_in == task.split.piece.size
        lines = task.split.piece.read() if is_shown else b""  # A trace shows them.
        report.splits[-1] = replace(task.split, piece=Piece(lines), position=0)
    stage.after = sorted({*stage.after, *task.shuffles})
    if task.has_coalesced:
        stage.few_tasks_cause = "coalesces-what-grows"
    if task.has_paired_all:
        stage.causes |= _OF_ALL_PAIRS


def _undo_changes_to_classes(task: Task) -> None:
    """A class of the job's is not copied when it is unpickled here, but it is set as it was."""
    for closure in task.copies:
        if b"_class_setstate" in closure.pickled:
            pickle.loads(closure.pickled)


def _set_task_context(stage: int, number: int, attempt: int) -> None:
    context = object.__new__(TaskContext)
    context._stageId, context._partitionId, context._attemptNumber = stage, number, attempt
    context._taskAttemptId, context._localProperties = number, {}
    TaskContext._setTaskContext(context)


def _remove_if_empty(folder: str) -> None:
    if not os.listdir(folder):
        os.rmdir(folder)
