"""What the parts of one task share."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mrdojo.engine.jobs.interface import Input, Job
from mrdojo.engine.messages import Outcome, Stage, Task
from mrdojo.engine.pieces import Spool
from mrdojo.engine.shuffle.codec import Output, Printed
from mrdojo.engine.shuffle.grouping import grouping_for
from mrdojo.engine.task.reading import GroupReader, SplitReader


class Work:
    def __init__(
        self, task: Task, job: Job, outcome: Outcome, progress: Callable[[float], None]
    ) -> None:
        self.task, self.job, self.outcome, self.progress = task, job, outcome, progress
        self.grouping = grouping_for(task.step)
        self.spool = Spool(task.output_path)
        seed = f"{task.schedule.seed} {task.step_number} {task.split is None} {task.number}"
        if task.round:
            seed += f" {task.round}"
        self.random = random.Random(seed)
        random.seed(f"job {seed}")
        # A combiner runs in the middle of its mapper. A failure belongs to the last of these.
        self.under_way: list[tuple[Stage, SplitReader | GroupReader]] = []

    @contextmanager
    def running(
        self, stage: Stage, reader: SplitReader | GroupReader
    ) -> Iterator[Output | Printed]:
        """The output of the job's mapper, combiner or reducer for this input."""
        with self.job.start(self.task, stage, Input(reader.decoded, reader.encoded)) as output:
            self.under_way.append((stage, reader))
            yield output
            self.under_way.pop()
