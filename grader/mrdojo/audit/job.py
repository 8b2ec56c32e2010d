"""A user's own job, which an audit can run on any part of its input under any schedule."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mrdojo.audit.clock import Clock
from mrdojo.audit.staging import Stage
from mrdojo.catalog.cases import as_bytes, as_text
from mrdojo.engine import splitter
from mrdojo.engine.messages import Outcome, Piece, Probes, Program, Step, Task
from mrdojo.engine.results import Run
from mrdojo.engine.runners.graded import Inputs
from mrdojo.engine.runners.launch import cores
from mrdojo.engine.runners.local import Runner
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.judge import UNWATCHED

# Below this, tasks in Python are over before a second worker has started.
PARALLEL_BYTES = 100_000
_SEEDING = re.compile(r"\b(seed|Random|RandomState|default_rng)\((seed=)?(?=[\w\"'])")
_AWK_RAND = re.compile(r"(?<![\w.])rand\(\)")


@dataclass
class AuditedJob:
    """Unless a schedule is `isolated`, tasks share their classes and globals, as on a laptop."""

    script: str
    files: dict[str, bytes]
    stage: Stage
    full_names: dict[str, str]  # for each input, by the name that the evidence shows
    workers: WorkerPool
    clock: Clock
    may_share: bool = True

    @property
    def steps(self) -> list[Step]:
        return self.stage.plan.steps

    @property
    def has_combiner(self) -> bool:
        return any(step.has_combiner for step in self.steps)

    @property
    def is_all_scripts(self) -> bool:
        return bool(self.stage.declared.commands)

    @property
    def takes_lines_in_any_order(self) -> bool:
        """Otherwise it is told where each line stood, or it reads whole files."""
        return not (self.stage.plan.wants_docnos or self.steps[0].reads_whole_files)

    def with_files(self, files: dict[str, bytes]) -> Self:
        return replace(self, files=files)

    def with_code(self, change: Callable[[str], str]) -> Self:
        """The job with this change made to its code, whether that is in files or in commands."""
        files = dict(self.files)
        for name in filter(self.stage.is_code, files):
            files[name] = as_bytes(change(as_text(files[name])))
        steps = []
        for step in self.steps:
            commands = {stage: list(map(change, words)) for stage, words in step.commands.items()}
            steps.append(replace(step, commands=commands))
        stage = replace(self.stage, plan=replace(self.stage.plan, steps=steps))
        return replace(self, files=files, stage=stage)

    @cached_property
    def reseeded(self) -> Self:
        """A fixed seed makes a job's random choices repeatable, but they are still random."""

        def reseed(code: str) -> str:
            return _AWK_RAND.sub("(1 - rand())", _SEEDING.sub(r"\g<0>7919 or ", code))

        return self.with_code(reseed)

    def plan(self, inputs: Inputs) -> Outcome:
        return Outcome(plan=self.stage.plan)

    def run(
        self,
        inputs: Inputs,
        schedule: Schedule,
        probes: Probes = UNWATCHED,
        task_seconds: float | None = None,
    ) -> Run:
        """Only the audit's clock stops a task, so `task_seconds` is not used."""
        probes = replace(
            probes,
            shared_modules=self.may_share and not (schedule.isolated or self.is_all_scripts),
            keeps_idle_output=any(step.commands for step in self.steps),
        )
        # The engine loads the job anew for each task anyway, and that is quicker than a process.
        runner = self._runner(schedule.without("isolated"), probes)
        if probes.shared_modules:  # One process has one hash seed.
            runner.schedule = schedule.without("mixed_hashes")
        is_sharing = probes.shared_modules or probes.shared_state
        if self.is_all_scripts or (inputs.size > PARALLEL_BYTES and not is_sharing):
            runner.cores = cores()
        pieces = [(self.full_names[name], Piece(data)) for name, data in inputs.files.items()]
        try:
            with self.clock.stopping(self.workers):
                run = runner.run(splitter.end_to_end(pieces, inputs.first_docno))
        finally:
            if is_sharing:
                self.workers.reset()
        if failure := run.failure:  # The user knows nothing of the folder that holds the copies.
            copies = os.path.dirname(runner.program.script) + os.sep
            failure.traceback = failure.traceback.replace(copies, "")
            failure.message = failure.message.replace(copies, "")
        return replace(run, start_up=self.plan(inputs))

    def run_again(self, inputs: Inputs, task: Task) -> Outcome:
        with self.clock.stopping(self.workers):
            return self._runner(task.schedule, task.probes).run_task(task)

    def _runner(self, schedule: Schedule, probes: Probes) -> Runner:
        program = self._on_a_cluster if schedule.declared_files_only else self._on_a_laptop
        if self.stage.has_all_nearby_files and not schedule.declared_files_only:
            program = self.stage.in_one_folder(program)
        runner = Runner(self.workers, program, self.stage.plan, schedule, probes)
        runner.first_hash = schedule.seed
        runner.progress = lambda phase, share: self.clock.tick()
        return runner

    @cached_property
    def _on_a_laptop(self) -> Program:
        return self.stage.on_a_laptop(self.files)

    @cached_property
    def _on_a_cluster(self) -> Program:
        return self.stage.on_a_cluster(self.files)
