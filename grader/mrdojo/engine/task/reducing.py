"""A reduce task: merge the blocks that the map tasks sent, and call the reducer for each key."""

from mrdojo.engine.messages import Task
from mrdojo.engine.shuffle.blocks import Batch, merge
from mrdojo.engine.task.reading import GroupReader
from mrdojo.engine.task.work import Work
from mrdojo.engine.task.writing import write_output


def run_reduce_task(work: Work) -> None:
    merged = merge(work.task.blocks, work.task.step.keys, work.progress)
    batches = (in_value_order(work, batch) for batch in merged)
    with work.running("reducer", GroupReader(batches, work.grouping)) as output:
        is_kept = keeps_its_output(work.task)
        write_output(work, (lines for lines in output.lines() if is_kept))


def keeps_its_output(task: Task) -> bool:
    """Hadoop Streaming runs a reducer that has no input, but drops what it writes."""
    is_one_of_several_scripts = "reducer" in task.step.commands and task.reducers > 1
    return bool(task.blocks) or (task.probes.keeps_idle_output and is_one_of_several_scripts)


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
