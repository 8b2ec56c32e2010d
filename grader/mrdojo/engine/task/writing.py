"""Writes a task's records, as lines of output or as blocks for the shuffle, and counts them."""

from collections.abc import Iterable

from mrdojo.engine.shuffle import blocks, codec
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.task.work import Work


def write_output(work: Work, chunks: Iterable[list[str]]) -> None:
    def counted(lines: list[str]) -> bytes:
        work.outcome.records_out += len(lines)
        return codec.bytes_of(lines)

    work.outcome.output = work.spool.store_all(map(counted, chunks))
    work.outcome.bytes_out = work.outcome.output.size


def write_shuffle(work: Work, shares: Iterable[tuple[int, Batch]]) -> None:
    task, outcome = work.task, work.outcome
    for reducer, share in shares:
        records, size = blocks.measured(task.step, share)
        outcome.records_out += records
        outcome.bytes_out += size
        outcome.blocks += blocks.to_blocks(share, reducer, task.block_bytes, work.spool.store)
