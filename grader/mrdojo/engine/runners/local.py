"""The runner for this machine: each step is map tasks, a shuffle, and reduce tasks."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from mrdojo.engine import splitting
from mrdojo.engine.messages import (
    Block,
    Failure,
    Outcome,
    Plan,
    Probes,
    Program,
    Request,
    Split,
    Task,
)
from mrdojo.engine.results import Run, StepRun
from mrdojo.engine.runners import sizing
from mrdojo.engine.sandbox.limits import Allowance
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule

Progress = Callable[[str, float], None]


@dataclass
class Runner:
    """By default it follows the schedule, one task at a time, with the data in memory."""

    workers: WorkerPool
    program: Program
    plan: Plan
    schedule: Schedule = Schedule()
    probes: Probes = Probes()
    allowance: Allowance | None = None
    print_limit: int | None = None
    cores: int = 1
    on_disk: bool = False
    sized_by_input: bool = False  # The schedule's numbers of splits and reducers are not used.
    progress: Progress = lambda phase, share: None

    def run(self, inputs: list[Split]) -> Run:
        run = Run()
        for number, step in enumerate(self.plan.steps):
            run.steps.append(step_run := StepRun(step))
            self._run_step(step_run, number, inputs)
            run.failure = step_run.failure
            if run.failure:
                break
            inputs = splitting.end_to_end(
                (f"step-{number + 1}/part-{part:05}", task.output)
                for part, task in enumerate(step_run.last_tasks)
            )
        return run

    def _run_step(self, step_run: StepRun, number: int, inputs: list[Split]) -> None:
        step = step_run.step
        splits, reducers = self._divide(number, inputs)
        step_run.splits = inputs if step.reads_whole_files else splits
        task = Task(number, step, 0, step.reducers(reducers), self.schedule, probes=self.probes)
        task.block_bytes = sizing.block_bytes_for(len(splits))

        # Map: one task for each split.
        tasks = [replace(task, number=n, split=split) for n, split in enumerate(step_run.splits)]
        step_run.maps = self._run_tasks("map", tasks, step_run)
        if step_run.failure or not step.has_reducer:
            return

        # Shuffle: each reducer gets its blocks from every map task.
        shares: list[list[Block]] = [[] for _ in range(task.reducers)]
        for outcome in step_run.maps:
            for block in outcome.blocks:
                shares[block.partition].append(block)

        # Reduce: one task for each share.
        if self.probes.fresh_reducers:
            self.workers.reset()
        tasks = [replace(task, number=n, blocks=share) for n, share in enumerate(shares)]
        step_run.reduces = self._run_tasks("reduce", tasks, step_run)

    def _divide(self, step_number: int, inputs: list[Split]) -> tuple[list[Split], int]:
        """A step's splits, and its number of reducers unless the job has pinned that."""
        counts, reducers = [self.schedule.splits] * len(inputs), self.schedule.reducers
        if self.sized_by_input:
            sizes = [file.piece.size for file in inputs]
            counts = sizing.splits_by_size(sizes, self.cores)
            reducers = sizing.busy_cores(sizes, self.cores)
        elif step_number:
            # Empty part files do get map tasks; one of them is enough to show what follows.
            empty = [part for part in inputs if not part.piece.size]
            inputs = [part for part in inputs if part.piece.size] + empty[:1]
            counts = [sizing.later_splits(self.schedule.splits, len(inputs))] * len(inputs)
        splits = [split for cuts in map(splitting.cut, inputs, counts) for split in cuts]
        return splits, reducers

    def _run_tasks(self, kind: str, tasks: list[Task], step_run: StepRun) -> list[Outcome]:
        """The outcomes, up to the first failure: first in the input, so on every run the same."""
        step_run.given += tasks
        folder = tempfile.mkdtemp(dir=self.workers.root) if self.on_disk else None
        outcomes: list[Outcome] = []
        shares_done = [0.0] * len(tasks)

        def run(task: Task) -> Outcome:
            def report(share: float) -> None:
                shares_done[task.number] = share
                phase = f"step {task.step_number + 1} of {len(self.plan.steps)}: {kind}"
                self.progress(phase, sum(shares_done) / len(tasks))

            task.output_path = str(Path(folder, str(task.number))) if folder else ""
            report(0)
            outcome = self.run_task(task, report)
            report(1)
            return outcome

        threads = ThreadPoolExecutor(self.cores)
        try:
            for outcome in threads.map(run, tasks) if self.cores > 1 else map(run, tasks):
                outcomes.append(outcome)
                if outcome.failure:
                    break
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            if self.cores > 1:
                self.workers.abort()
            threads.shutdown()
        return outcomes

    def run_task(self, task: Task, progress: Callable[[float], None] = lambda _: None) -> Outcome:
        # Reducers start on the other seed, so that even one mapper and one reducer differ.
        turn = task.number + task.step_number + (task.split is None)
        outcome = self.workers.call(
            Request(self.program, task, self.print_limit),
            hash_choice=turn if self.schedule.mixed_hashes else 0,
            isolated=self.schedule.isolated,
            allowance=self.allowance,
            progress=progress,
        )
        if _is_well_formed(outcome, task):
            return outcome
        return Outcome(failure=Failure("exit", "The job interfered with its worker."))


def _is_well_formed(outcome: Outcome, task: Task) -> bool:
    """A worker may name no file but the one that it was given."""
    pieces = [outcome.output, *(block.piece for block in outcome.blocks)]
    return all(
        piece.path == task.output_path if piece.path else not piece.start for piece in pieces
    ) and all(0 <= block.partition < task.reducers for block in outcome.blocks)
