"""One map or reduce task: read, call the job, combine, write."""

import os
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from operator import length_hint
from pathlib import Path
from typing import Any

from mrjob.job import MRJob
from mrjob.protocol import PickleProtocol, TextValueProtocol

from mrdojo.engine.jobs.loading import Loader
from mrdojo.engine.messages import Failure, Outcome, Split, Stage, Task
from mrdojo.engine.pieces import Spool, chunks_of
from mrdojo.engine.shuffle import blocks, codec
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.shuffle.codec import Pair
from mrdojo.engine.shuffle.grouping import KeyGroups, LineGrouping, grouping_for
from mrdojo.engine.task import environment, probes
from mrdojo.job import files
from mrdojo.job.linejob import NumberedLineProtocol

_NO_KEY = object()


class TaskRun:
    def __init__(
        self, task: Task, loader: Loader, outcome: Outcome, progress: Callable[[float], None]
    ) -> None:
        self.task, self.loader, self.outcome, self.progress = task, loader, outcome, progress
        self.grouping = (
            LineGrouping(task.step.keys) if task.probes.keep_types else grouping_for(task.step)
        )
        self.spool = Spool(task.output_path)
        seed = f"{task.schedule.seed} {task.step_number} {task.split is None} {task.number}"
        self.random = random.Random(seed)
        random.seed(f"job {seed}")
        # Where the task has got to, kept only to explain a failure.
        self.stage: Stage = "start-up"
        self.key: Any = _NO_KEY
        self.reading: tuple[bytes, int, int, Iterator[Any]] | None = None

    def run(self) -> None:
        os.environ.update(environment.task_variables(self.task))
        if self.task.split is None:
            self._reduce()
        elif self.task.step.has_mapper:
            self._map(self.task.split)
        else:
            self._pass_through(self.task.split)

    def locate(self, failure: Failure) -> None:
        """Add the stage, and the line or key that the job was working on."""
        failure.stage, failure.step_number = self.stage, self.task.step_number
        if self.stage != "mapper" and self.key is not _NO_KEY:
            failure.record = probes.shown(self.key)[:500]
        elif self.stage == "mapper" and self.reading and self.task.split:
            block, position, count, unread = self.reading
            index = max(0, count - length_hint(unread) - 1)
            start = list(files.line_starts(block, position))[index]
            failure.place = probes.plain(f"{self.task.split.name}, byte {start}")
            failure.record = files.raw_lines(block, position)[index][:500].decode(errors="replace")

    @contextmanager
    def _job(self, stage: Stage, *inputs: str) -> Iterator[Any]:
        with self.loader.job(f"--step-num={self.task.step_number}", f"--{stage}", *inputs) as job:
            if self.task.probes.keep_types:
                job.internal_protocol = PickleProtocol
            yield job

    # Mapping

    def _map(self, split: Split) -> None:
        task = self.task
        raw_args = _whole_file(split) if task.step.reads_whole_files else []
        with self._job("mapper", *raw_args) as job:
            self.stage = "mapper"
            read, write = job.pick_protocols(task.step_number, "mapper")
            pairs: Iterable[Pair] = chain.from_iterable(self._records(split, read))
            if task.probes.events:
                pairs = self._watched_map(job, pairs)
            else:
                pairs = job.map_pairs(pairs, task.step_number)
            if task.step.has_combiner or task.step.has_reducer:
                self._shuffle_out(self.grouping.spills(pairs, write))
            else:
                self._write(codec.encoded(pairs, write))
                self.outcome.records_mapped = self.outcome.records_out

    def _watched_map(self, job: Any, pairs: Iterable[Pair]) -> Iterator[Pair]:
        recorder = probes.Recorder(self.outcome.events, "mapper")
        sizes: dict[str, int] = {}

        def after_init() -> Iterator[Pair]:
            sizes.update(probes.container_sizes(job))
            yield from recorder.inputs(pairs)

        yield from recorder.outputs(job.map_pairs(after_init(), self.task.step_number))
        if not job.steps()[self.task.step_number]["mapper_final"]:
            now = probes.container_sizes(job)
            self.outcome.unflushed = next((n for n in now if now[n] > sizes.get(n, 0)), "")

    def _input_blocks(self, split: Split) -> Iterator[tuple[bytes, int]]:
        position = split.position
        for block in chunks_of(split.piece, split.name):
            yield block, position
            position += len(block)
            if position - split.position < split.piece.size:
                self.progress((position - split.position) / split.piece.size)

    def _records(self, split: Split, read: codec.Reader) -> Iterator[Iterable[Pair]]:
        """The mapper's input, a block at a time."""
        protocol = type(getattr(read, "__self__", None))
        for block, position in self._input_blocks(split):
            lines: Any
            if protocol is NumberedLineProtocol:
                lines = files.text_lines(block, position, split.name)
            elif self.task.step_number:
                lines = _step_lines(block)
            else:
                lines = files.raw_lines(block, position)
            unread: Iterator[Any] = iter(lines)
            self.outcome.records_in += len(lines)
            self.reading = block, position, len(lines), unread
            if protocol is NumberedLineProtocol:
                docnos = files.line_starts(block, split.docno + position - split.position)
                yield zip(docnos, unread, strict=False)
            elif self.task.step_number:
                decoded = codec.decoded(lines, read)
                yield (pair for _, pair in zip(unread, decoded, strict=True))
            elif protocol is TextValueProtocol and block.isascii():
                yield ((None, line.decode()) for line in unread)
            else:
                yield map(read, unread)
            self.reading = None

    def _pass_through(self, split: Split) -> None:
        """A later step with no mapper shuffles its input as it is."""
        lines = (_step_lines(block) for block, _ in self._input_blocks(split))
        if self.task.step.has_reducer:
            self._shuffle_out(self.grouping.line_spills(lines))
        else:
            self._write(lines)
        self.outcome.records_in = self.outcome.records_out

    def _shuffle_out(self, spills: Iterable[Batch]) -> None:
        task, outcome = self.task, self.outcome
        shares = (share for spill in spills for share in self._shares(spill))
        if not task.step.has_reducer:
            self._write(self.grouping.lines(share) for _, share in shares)
            return
        for number, share in shares:
            records, size = blocks.measured(task.step, share)
            outcome.records_out += records
            outcome.bytes_out += size
            outcome.blocks += blocks.to_blocks(share, number, task.block_bytes, self.spool.store)

    def _shares(self, spill: Batch) -> Iterator[tuple[int, Batch]]:
        records, size = blocks.measured(self.task.step, spill)
        self.outcome.records_mapped += records
        self.outcome.bytes_mapped += size
        rules = self.task.step.keys
        shares = blocks.partitioned(
            blocks.sorted_batch(spill, rules), self.task.reducers or 1, rules
        )
        return enumerate(map(self._combined, shares))

    # Combining

    def _combined(self, share: Batch) -> Batch:
        passes = self.task.schedule.combiner if self.task.step.has_combiner else "skipped"
        if passes in ("partial", "nested"):
            raw, *others = self._parts(share)
            share = blocks.merged([*map(self._combine, others), raw], self.task.step.keys)
        for _ in range({"once": 1, "nested": 1, "twice": 2}.get(passes, 0)):
            share = self._combine(share)
        return share

    def _parts(self, share: Batch) -> list[Batch]:
        """Deal each key's values into three parts: in order, as spills would, or at random."""
        parts = [Batch([], []) for _ in range(3)]
        for key, payload in zip(share.keys, share.payloads, strict=True):
            values = payload.split("\n")
            homes = self.random.choices((1, 2, 3), k=len(values))
            # Hadoop also combines while a reducer merges, over whichever map outputs it has.
            if self.task.schedule.order != "shuffled":
                homes.sort()
            for home in set(homes):
                own = (value for value, its in zip(values, homes, strict=True) if its == home)
                parts[home % 3].keys.append(key)
                parts[home % 3].payloads.append("\n".join(own))
        return parts

    def _combine(self, share: Batch) -> Batch:
        if not share.keys:
            return share
        batch = self._in_value_order(blocks.merged([share], self.task.step.keys))
        outer_stage = self.stage
        with self._job("combiner") as job:
            read, write = job.pick_protocols(self.task.step_number, "combiner")
            pairs = self._call(job, "combiner", self.grouping.key_groups([batch], read))
            combined = self.grouping.combined(codec.encoded(pairs, write))
        self.stage = outer_stage
        return combined

    # Reducing

    def _reduce(self) -> None:
        merge = blocks.Merge(self.task.blocks, self.task.step.keys)

        def batches() -> Iterator[Batch]:
            for batch in merge:
                yield self._in_value_order(batch)
                if merge.progress < 1:
                    self.progress(merge.progress)

        with self._job("reducer") as job:
            read, write = job.pick_protocols(self.task.step_number, "reducer")
            pairs = self._call(job, "reducer", self.grouping.key_groups(batches(), read))
            chunks = codec.encoded(pairs, write)
            # Hadoop Streaming runs a reducer that has no input, but drops what it writes.
            self._write(lines for lines in chunks if self.task.blocks)

    def _in_value_order(self, batch: Batch) -> Batch:
        order = self.task.schedule.order
        if order == "input":
            return batch
        payloads = []
        for payload in ["\n".join(batch.stream)] if batch.stream else batch.payloads:
            values = payload.split("\n")[::-1]
            if order == "shuffled":
                self.random.shuffle(values)
            payloads.append("\n".join(values))
        return Batch(batch.keys, payloads)

    def _call(self, job: Any, stage: Stage, groups: KeyGroups) -> Iterable[Pair]:
        """What the combiner or reducer yields for these groups."""
        self.stage = stage
        if self.task.probes.values_as_lists:
            groups = ((key, list(values)) for key, values in groups)  # type: ignore[misc]
        if not self.task.probes.events:
            return self._yields(job, stage, groups)
        recorder = probes.Recorder(self.outcome.events, stage)
        return recorder.outputs(self._yields(job, stage, recorder.groups(groups)))

    def _yields(self, job: Any, stage: Stage, groups: KeyGroups) -> Iterator[Pair]:
        method = "combine_pairs" if stage == "combiner" else "reduce_pairs"
        if getattr(type(job), method) is not getattr(MRJob, method):
            pairs = ((key, value) for key, values in groups for value in values)
            yield from getattr(job, method)(pairs, self.task.step_number)
            return
        # The same calls as that method makes, without flattening the groups to group them again.
        step = job.steps()[self.task.step_number]
        function, init, final = step[stage], step[f"{stage}_init"], step[f"{stage}_final"]
        yield from (init and init()) or ()
        for self.key, values in groups:
            yield from function(self.key, values) or ()
        self.key = _NO_KEY
        yield from (final and final()) or ()

    def _write(self, chunks: Iterable[list[str]]) -> None:
        def joined(chunk: list[str]) -> bytes:
            self.outcome.records_out += len(chunk)
            return "\n".join([*chunk, ""]).encode("latin-1")

        self.outcome.output = self.spool.store_all(map(joined, chunks))
        self.outcome.bytes_out = self.outcome.output.size


def _step_lines(block: bytes) -> list[str]:
    return block.decode("latin-1").removesuffix("\n").split("\n")


def _whole_file(split: Split) -> list[str]:
    """mapper_raw's two arguments."""
    path = split.piece.path
    if not path:
        path = os.path.abspath(f"input-{os.path.basename(split.name)}")
        Path(path).write_bytes(split.piece.data)
    return [path, split.name]
