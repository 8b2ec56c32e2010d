"""A map task: call the mapper, then partition, sort and combine what it yields."""

from collections.abc import Iterable, Iterator

from mrdojo.engine.messages import Split
from mrdojo.engine.shuffle import blocks, codec
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.task.combining import combined
from mrdojo.engine.task.reading import SplitReader
from mrdojo.engine.task.work import Work
from mrdojo.engine.task.writing import write_output, write_shuffle


def run_map_task(work: Work, split: Split) -> None:
    step, outcome = work.task.step, work.outcome
    reader = SplitReader(split, work.task.step_number == 0, outcome, work.progress)
    if step.has_mapper:
        with work.running("mapper", reader) as output:
            _write(work, output.lines(), work.grouping.spills(output))
    else:  # The step passes its input on as it is.
        lines = map(codec.lines_of, reader.chunks())
        _write(work, lines, work.grouping.line_spills(lines))
        outcome.records_in = outcome.records_out
    if not step.has_combiner:
        outcome.records_mapped, outcome.bytes_mapped = outcome.records_out, outcome.bytes_out


def _write(work: Work, lines: Iterable[list[str]], spills: Iterable[Batch]) -> None:
    """The records are offered in two forms, and only the one that the step needs is read."""
    if work.task.step.has_reducer:
        write_shuffle(work, _shares(work, spills))
    elif work.task.step.has_combiner:
        write_output(work, (work.grouping.lines(share) for _, share in _shares(work, spills)))
    else:
        write_output(work, lines)


def _shares(work: Work, spills: Iterable[Batch]) -> Iterator[tuple[int, Batch]]:
    """For each spill, every reducer's number with its share of the records."""
    step, reducers = work.task.step, max(work.task.reducers, 1)
    for spill in spills:
        for number, share in enumerate(blocks.partitioned(spill, reducers, step.keys)):
            yield number, combined(work, share) if step.has_combiner else share
