"""A reduce task: merge the blocks that the map tasks sent, and call the reducer for each key."""

from mrdojo.engine.shuffle.blocks import Batch, merge
from mrdojo.engine.task.reading import GroupReader
from mrdojo.engine.task.work import Work
from mrdojo.engine.task.writing import write_output


def run_reduce_task(work: Work) -> None:
    merged = merge(work.task.blocks, work.task.step.keys, work.progress)
    batches = (in_value_order(work, batch) for batch in merged)
    with work.running("reducer", GroupReader(batches, work.grouping)) as output:
        # Hadoop Streaming runs a reducer that has no input, but drops what it writes.
        write_output(work, (lines for lines in output.lines() if work.task.blocks))


def in_value_order(work: Work, batch: Batch) -> Batch:
    """The batch with each key's values in the order that the schedule asks for."""
    order = work.task.schedule.order
    if order == "input":
        return batch
    payloads = []
    for payload in batch.payloads:
        values = payload.split("\n")[::-1]
        if order == "shuffled":
            work.random.shuffle(values)
        payloads.append("\n".join(values))
    return Batch(batch.keys, payloads)
