"""The executor for this machine: each step is map tasks, a shuffle, and reduce tasks."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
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
    Step,
    Task,
)
from mrdojo.engine.results import Run, StepRun
from mrdojo.engine.sandbox.pool import Allowance, WorkerPool
from mrdojo.engine.schedule import EACH_LINE, Schedule

MIN_SPLIT_BYTES = 128 << 10
MAX_SPLIT_BYTES = 32 << 20
# A reducer holds up to one block from every map task.
MERGE_HEADS_BYTES = 8 << 20
# A later step's input has many more lines than the first's, so EACH_LINE stops here.
MAX_LATER_SPLITS = 5

Progress = Callable[[str, float], None]


def block_bytes_for(map_tasks: int) -> int:
    return min(max(MERGE_HEADS_BYTES // max(map_tasks, 1), 4 << 10), 128 << 10)


@dataclass
class Runner:
    """Runs a job under a schedule, one task at a time, with its data in memory."""

    workers: WorkerPool
    program: Program
    plan: Plan
    schedule: Schedule = Schedule()
    probes: Probes = Probes()
    allowance: Allowance | None = None
    print_limit: int | None = None
    result: Run = field(default_factory=Run)

    def run(self, inputs: list[Split]) -> Run:
        for number, step in enumerate(self.plan.steps):
            step_run = self._run_step(number, step, inputs)
            if self.result.failure:
                break
            inputs = splitting.end_to_end(
                (f"step-{number + 1}/part-{part:05}", task.output)
                for part, task in enumerate(step_run.last_tasks)
            )
        self.result.cpu_seconds = self.allowance.cpu_used if self.allowance else 0
        return self.result

    def _run_step(self, number: int, step: Step, inputs: list[Split]) -> StepRun:
        splits = inputs if step.reads_whole_files else self._splits(number, inputs)
        reducers = (step.pinned_reducers or self._reducers(inputs)) if step.has_reducer else 0
        block_bytes = block_bytes_for(len(splits))
        step_run = StepRun(step, splits)
        self.result.steps.append(step_run)

        def task(index: int, split: Split | None, blocks: list[Block]) -> Task:
            path = self._output_path(f"{number}-{'map' if split else 'reduce'}-{index}")
            return Task(
                number, step, index, reducers, self.schedule, split, blocks, path, block_bytes,
                self.probes,
            )  # fmt: skip

        step_run.maps = self._run_tasks([task(i, split, []) for i, split in enumerate(splits)])
        if reducers and not self.result.failure:
            if self.probes.fresh_reducers:
                self.workers.reset()
            shares: list[list[Block]] = [[] for _ in range(reducers)]
            for block in (block for outcome in step_run.maps for block in outcome.blocks):
                shares[block.partition].append(block)
            step_run.reduces = self._run_tasks([task(i, None, s) for i, s in enumerate(shares)])
        return step_run

    def _splits(self, step_number: int, inputs: list[Split]) -> list[Split]:
        count = self.schedule.splits
        if step_number:
            # Empty part files do get map tasks; one of them is enough to show what follows.
            empty = [part for part in inputs if not part.piece.size]
            inputs = [part for part in inputs if part.piece.size] + empty[:1]
            if count == EACH_LINE or count > MAX_LATER_SPLITS:
                count = MAX_LATER_SPLITS
            if count > 1:
                count = max(2, count // max(len(inputs), 1))
        return [split for whole in inputs for split in splitting.cut(whole, count)]

    def _reducers(self, inputs: list[Split]) -> int:
        return self.schedule.reducers

    def _output_path(self, name: str) -> str:
        return ""

    def _run_tasks(self, tasks: list[Task]) -> list[Outcome]:
        outcomes = []
        for task in tasks:
            outcomes.append(self._run_task(task))
            if self.result.failure:
                break
        return outcomes

    def _run_task(self, task: Task, progress: Callable[[float], None] = lambda _: None) -> Outcome:
        # Reducers start on the other seed, so that even one mapper and one reducer differ.
        turn = task.number + task.step_number + (task.split is None)
        outcome = self.workers.call(
            Request(self.program, task, self.print_limit),
            hash_choice=turn if self.schedule.mixed_hashes else 0,
            isolated=self.schedule.isolated,
            allowance=self.allowance,
            progress=progress,
        )
        if not _is_well_formed(outcome, task):
            outcome = Outcome(failure=Failure("exit", "The job interfered with its worker."))
        self.result.failure = self.result.failure or outcome.failure
        return outcome


def _is_well_formed(outcome: Outcome, task: Task) -> bool:
    """A worker may name no file but the one that it was given."""
    pieces = [outcome.output, *(block.piece for block in outcome.blocks)]
    return all(
        piece.path == task.output_path if piece.path else not piece.start for piece in pieces
    ) and all(0 <= block.partition < task.reducers for block in outcome.blocks)


@dataclass
class ParallelRunner(Runner):
    """Runs a job on several cores, with its data on disk and splits sized to suit."""

    cores: int = 1
    folder: Path = Path()
    progress: Progress = lambda phase, share: None

    def _tasks_for(self, size: int) -> int:
        rounds = -(-size // (self.cores * MAX_SPLIT_BYTES))
        return max(1, min(rounds * self.cores, size // MIN_SPLIT_BYTES))

    def _splits(self, step_number: int, inputs: list[Split]) -> list[Split]:
        total = max(1, sum(whole.piece.size for whole in inputs))
        count = self._tasks_for(total)
        return [
            split
            for whole in inputs
            for split in splitting.cut(whole, max(1, round(count * whole.piece.size / total)))
        ]

    def _reducers(self, inputs: list[Split]) -> int:
        return min(self.cores, self._tasks_for(sum(whole.piece.size for whole in inputs)))

    def _output_path(self, name: str) -> str:
        return str(self.folder / name)

    def _run_tasks(self, tasks: list[Task]) -> list[Outcome]:
        if not tasks:
            return []
        kind = "map" if tasks[0].split else "reduce"
        phase = f"step {tasks[0].step_number + 1} of {len(self.plan.steps)}: {kind}"
        running: dict[int, float] = {}
        finished: list[Task] = []

        def run(task: Task) -> Outcome:
            def report(share: float) -> None:
                running[task.number] = share
                self.progress(phase, (len(finished) + sum(list(running.values()))) / len(tasks))

            if self.result.failure:
                return Outcome()
            report(0)
            outcome = self._run_task(task, report)
            finished.append(task)
            report(0)
            del running[task.number]
            if outcome.failure:
                self.workers.abort(after=task.number)
            return outcome

        with ThreadPoolExecutor(self.cores) as threads:
            try:
                outcomes = list(threads.map(run, tasks))
            except BaseException:
                self.result.failure = Failure("exit", "The run was interrupted.")
                self.workers.abort()
                raise
        # The first in the input, not the first in time, so that the same fault shows on every run.
        self.result.failure = next((done.failure for done in outcomes if done.failure), None)
        return outcomes
