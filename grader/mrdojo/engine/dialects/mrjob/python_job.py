"""The kind of job that is an MRJob class in a Python file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrdojo.engine.dialects.mrjob import drivers
from mrdojo.engine.jobs import commands, planner
from mrdojo.engine.jobs.interface import Input
from mrdojo.engine.jobs.loader import Loader
from mrdojo.engine.messages import Plan, Split, Stage, Task
from mrdojo.engine.shuffle import codec
from mrdojo.engine.shuffle.codec import Output, Pair, Printed, Reader, Writer
from mrdojo.job.files import UNPACKERS
from mrdojo.job.linejob import LineJob, NumberedLineProtocol

_LOOPS = {"mapper": "map_pairs", "combiner": "combine_pairs", "reducer": "reduce_pairs"}


@dataclass
class PythonJob:
    loader: Loader
    warnings: list[str]  # to add to

    def plan(self) -> Plan:
        with self.loader.job() as job:
            launched = self.loader.launched
            is_driver = launched and launched.drives
            plan = planner.plan_of(job, job.mr_job_script() if is_driver else self.loader.script)
            if is_driver:
                self.warnings.append(drivers.STOPPED)
            plan.driver_fault = drivers.fault(self.loader, job)
        plan.has_main = bool(launched) and drivers.starts_as_a_task(self.loader, plan.script)
        return plan

    @contextmanager
    def start(self, task: Task, stage: Stage, given: Input) -> Iterator[Output | Printed]:
        args = [f"--step-num={task.step_number}", f"--{stage}"]
        if stage == "mapper" and task.step.reads_whole_files and task.split:
            args += [_path_of(task.split, task.schedule.renamed_inputs), task.split.name]
        with self.loader.job(*args) as job:
            is_numbered = isinstance(job, LineJob) and stage == "mapper" and not task.step_number
            chunks = _with_docnos(given) if is_numbered else given.chunks()
            if stage in task.step.commands:
                yield commands.command_output(task.step, stage, chunks, self.warnings)
                return
            step, read, write = _step_and_protocols(job, task.step_number, stage)
            if stage in task.step.filters:
                lines = commands.filtered(task.step, stage, chunks, self.warnings)
                pairs = _decoded(lines, stage, read)
            else:
                pairs = given.decoded(read)
            calls = _calls(job, step, task.step_number, stage, pairs)
            yield Output(chain.from_iterable(calls), write)


def _step_and_protocols(job: Any, number: int, stage: Stage) -> tuple[MRStep, Reader, Writer]:
    steps, own = job.steps(), vars(job).get("steps")
    job.steps = lambda: steps  # mrjob would build them all again to pick the protocols.
    try:
        read, write = job.pick_protocols(number, stage)
    finally:
        del job.steps
        if own:  # The job had set it on itself, and not on its class.
            job.steps = own
    return steps[number], read, write


def _with_docnos(given: Input) -> Iterator[bytes]:
    """A LineJob's input as a command gets it on mrjob's own runners: `docno TAB line`."""
    protocol = NumberedLineProtocol()
    yield from map(codec.bytes_of, Output(given.decoded(protocol.read), protocol.write).lines())


def _decoded(chunks: Iterable[list[str]], stage: Stage, read: Reader) -> Iterable[Pair]:
    pairs = (read(line.encode("latin-1")) for lines in chunks for line in lines)
    if stage == "mapper":
        return pairs
    return ((key, (value for _, value in same)) for key, same in groupby(pairs, itemgetter(0)))


def _calls(
    job: Any, step: MRStep, number: int, stage: Stage, given: Iterable[Pair]
) -> Iterator[Iterable[Pair]]:
    """What each call of the job's methods yields. mrjob's own loop would take longer."""
    loop = _LOOPS[stage]
    is_overridden = getattr(type(job), loop) not in (getattr(MRJob, loop), getattr(LineJob, loop))
    if is_overridden or (stage == "mapper" and step["mapper_raw"]):
        if stage != "mapper":
            given = ((key, value) for key, values in given for value in values)
        yield getattr(job, loop)(given, number)
        return
    function, init, final = step[stage], step[f"{stage}_init"], step[f"{stage}_final"]
    if init:
        yield init() or ()
    for key, value in given:
        yield function(key, value) or ()
    if final:
        yield final() or ()


def _path_of(split: Split, renamed: bool) -> str:
    """The file for mapper_raw. A cluster gives it an unpacked copy that keeps only its ending."""
    name = os.path.basename(split.name)
    path = split.piece.path
    if not path:
        path = os.path.join(".input", name)
        os.makedirs(".input", exist_ok=True)
        Path(path).write_bytes(split.piece.data)
    if not renamed:
        return path
    _, dot, ending = name.partition(".")
    copy = f"./input-{crc32(split.name.encode()):010}{dot}{ending}"
    stem, suffix = os.path.splitext(copy)
    if suffix in UNPACKERS:
        copy = stem
    with UNPACKERS.get(suffix, open)(path, "rb") as original, open(copy, "wb") as file:
        shutil.copyfileobj(original, file)
    return copy
