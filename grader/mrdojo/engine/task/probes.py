"""Watches a job at work, or bends its rules, for traces and diagnoses. It wraps the job."""

import builtins
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby
from operator import itemgetter
from types import ModuleType
from typing import Any

from mrjob.protocol import PickleProtocol

from mrdojo.engine.jobs.interface import Input, Job
from mrdojo.engine.jobs.loader import Loader
from mrdojo.engine.messages import MAX_EVENTS, Event, Outcome, Plan, Program, Stage, Task
from mrdojo.engine.shuffle.codec import Output, Pair, Printed, lines_of, readable_fields, shown


class ProbedLoader(Loader):
    _shared: dict[object, Any] = {}  # for each script, the one job that serves all of its tasks
    _loaded: dict[str, tuple[type, dict[str, ModuleType]]] = {}  # or else its class and modules

    def __init__(self, program: Program, task: Task) -> None:
        super().__init__(program)
        self.probes = task.probes
        self.step = (task.step_number, task.round) if task.probes.within_steps else None
        self.latest: Any = None
        if task.probes.keep_types:
            task.step.json_shuffle = False

    @contextmanager
    def job(self, *extra_args: str) -> Iterator[Any]:
        with super().job(*extra_args) as new:
            job = new
            if self.probes.shared_state:
                job = self._shared.setdefault((self.script, self.step), new)
                for name in ("round", "_previous_counters"):  # A LineJob keeps these for one task.
                    vars(job).pop(name, None)
            job.options = new.options
            if self.probes.keep_types:
                job.internal_protocol = PickleProtocol
            self.latest = job
            yield job

    def _run_script(self) -> type:
        if not self.probes.shared_modules:
            return super()._run_script()
        if self.program.script not in self._loaded:
            self._loaded[self.program.script] = super()._run_script(), self.own_modules()
        job_class, modules = self._loaded[self.program.script]
        sys.modules.update(modules)
        return job_class


class ProbedJob:
    """Passes each stage's input and output through the probes that the task asks for."""

    def __init__(self, job: Job, loader: ProbedLoader, outcome: Outcome) -> None:
        self.job, self.loader, self.outcome, self.probes = job, loader, outcome, loader.probes

    def plan(self) -> Plan:
        return self.job.plan()

    @contextmanager
    def start(self, task: Task, stage: Stage, given: Input) -> Iterator[Output | Printed]:
        name = self.probes.count_reads_of
        probed = Input(
            lambda read: self._inputs(task, stage, given.decoded(read)),
            lambda: self._lines_in(stage, given.chunks()) if self.probes.events else given.chunks(),
        )
        with (
            counting_reads(name, self.outcome) if name and stage != "combiner" else nullcontext(),
            self.job.start(task, stage, probed) as output,
        ):
            if self.probes.events:
                self._note(Event(stage, "start"))
            if isinstance(output, Output):
                yield Output(self._outputs(stage, output.pairs), output.write)
            elif self.probes.tab_for and stage != "reducer" and task.step.has_reducer:
                yield Printed(_with_tabs(lines, self.probes.tab_for) for lines in output.lines())
            else:
                yield Printed(self._lines_out(stage, output)) if self.probes.events else output

    def _inputs(self, task: Task, stage: Stage, pairs: Iterable[Pair]) -> Iterable[Pair]:
        if stage != "mapper" and (self.probes.values_as_lists or self.probes.events):
            pairs = ((key, list(values)) for key, values in pairs)
        if self.probes.events:
            pairs = self._noted(pairs, stage, "in")
            if stage == "mapper":
                pairs = self._watching_for_leftovers(task, pairs)
            elif not self.probes.values_as_lists:
                pairs = ((key, (value for value in values)) for key, values in pairs)
        return pairs

    def _outputs(self, stage: Stage, pairs: Iterable[Pair]) -> Iterable[Pair]:
        return self._noted(pairs, stage, "out") if self.probes.events else pairs

    def _lines_in(self, stage: Stage, chunks: Iterable[bytes]) -> Iterator[bytes]:
        records: list[tuple[str, str]] = []
        for chunk in chunks:
            records += map(readable_fields, lines_of(chunk))
            yield chunk
        if stage != "mapper":
            groups = groupby(records, itemgetter(0))
            records = [(key, f"[{', '.join(v for _, v in same)}]") for key, same in groups]
        for key, value in records:
            self._note(Event(stage, "in", key, value))
        self._note(Event(stage, "end"))

    def _lines_out(self, stage: Stage, output: Printed) -> Iterator[list[str]]:
        for lines in output.lines():
            for line in lines:
                self._note(Event(stage, "out", *readable_fields(line)))
            yield lines

    def _noted(self, pairs: Iterable[Pair], stage: Stage, kind: Any) -> Iterator[Pair]:
        for key, value in pairs:
            self._note(Event(stage, kind, shown(key), shown(value)))
            yield key, value
        if kind == "in":
            self._note(Event(stage, "end"))

    def _note(self, event: Event) -> None:
        if len(self.outcome.events) < MAX_EVENTS:
            self.outcome.events.append(event)
        else:
            self.outcome.has_more_events = True

    def _watching_for_leftovers(self, task: Task, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """Look for a dict or list that the mapper fills, and that no mapper_final can empty."""
        job = self.loader.latest
        before = _container_sizes(job)
        yield from pairs
        if not job.steps()[task.step_number]["mapper_final"]:
            grown = (n for n, size in _container_sizes(job).items() if size > before.get(n, 0))
            self.outcome.unflushed = next(grown, "")


def _with_tabs(lines: list[str], separator: str) -> list[str]:
    return [line if "\t" in line else line.replace(separator, "\t", 1) for line in lines]


def _container_sizes(job: Any) -> dict[str, int]:
    attributes = vars(type(job)) | vars(job)
    return {name: len(held) for name, held in attributes.items() if isinstance(held, dict | list)}


@contextmanager
def counting_reads(name: str, outcome: Outcome) -> Iterator[None]:
    """Count how often a file of this name is opened, or wound back to its start."""
    real_open = io.open

    def counting_open(file: Any, *args: Any, **kwargs: Any) -> Any:
        stream = real_open(file, *args, **kwargs)
        if not isinstance(file, int) and os.path.basename(os.fsdecode(file)) == name:
            outcome.file_reads += 1
            real_seek = stream.seek

            def seek(*where: int) -> Any:
                outcome.file_reads += not any(where)
                return real_seek(*where)

            stream.seek = seek
        return stream

    builtins.open = io.open = counting_open
    try:
        yield
    finally:
        builtins.open = io.open = real_open
