"""A user's own job, which an audit can run on any part of its input under any schedule."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from mrdojo.audit.folders import JobFolders
from mrdojo.audit.limits import Clock, MemoryCap
from mrdojo.engine import splitter
from mrdojo.engine.dialects.interface import Dialect
from mrdojo.engine.dialects.mrjob import MRJOB
from mrdojo.engine.messages import Outcome, Piece, Probes, Program, Step, Task
from mrdojo.engine.results import Run
from mrdojo.engine.runners.graded import Inputs
from mrdojo.engine.runners.launch import cores
from mrdojo.engine.runners.local import Runner
from mrdojo.engine.sandbox.children import end_group
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.sandbox.write_guard import SHARED_MEMORY, keep_changes_in, with_python_guard
from mrdojo.engine.schedule import Schedule
from mrdojo.job.files import UNPACKERS
from mrdojo.judge.judge import UNWATCHED

# Below this, tasks in Python are over before a second worker has started.
PARALLEL_BYTES = 100_000


# Beside a schedule's choices, an audit needs these words. A dialect may have its own.
_AUDIT_CHOICES = {
    "simplest": "1 map task for each file; 1 reducer; values in input order",
    "no choice": "1 map task",
    "sharing": "tasks share their variables",
    "in all": "Their tasks shared no variables, and met other hash seeds and no undeclared files.",
}


def in_an_audit(dialect: Dialect) -> Dialect:
    return replace(dialect, choices={**_AUDIT_CHOICES, **dialect.choices, **dialect.audit_choices})


class _WithoutIdleReducers(Runner):
    """Does not start a reducer that has no input, if it is one of several."""

    def run_task(self, task: Task, progress: Callable[[float], None] = lambda _: None) -> Outcome:
        is_idle = task.reducers > 1 and not (task.split or task.blocks)
        return Outcome() if is_idle else super().run_task(task, progress)


@dataclass
class AuditedJob:
    """Unless a schedule is `isolated`, tasks share their classes and globals, as under mrjob."""

    script: str
    files: dict[str, bytes]
    folders: JobFolders
    full_names: dict[str, str]  # for each input, by the name that the evidence shows
    workers: WorkerPool
    clock: Clock
    memory: MemoryCap
    warnings: tuple[str, ...] = ()  # from when the job was asked for its plan
    may_share: bool = True
    # A reducer that crashes with no input would hide a wrong answer, so that is tried apart.
    starts_idle_reducers: bool = False
    dialect: Dialect = in_an_audit(MRJOB)

    @property
    def steps(self) -> list[Step]:
        return self.folders.plan.steps

    @property
    def has_combiner(self) -> bool:
        return any(step.has_combiner for step in self.steps)

    @property
    def is_all_scripts(self) -> bool:
        """Whether it has no class that tasks could share, and no main block that runs it all."""
        return bool(self.folders.declared.commands) or self.steps[0].reads_docnos

    @property
    def has_input(self) -> bool:
        """A program may make its own data."""
        return bool(self.full_names)

    def with_files(self, files: dict[str, bytes]) -> Self:
        return replace(self, files=files)

    def plan(self, inputs: Inputs) -> Outcome:
        return Outcome(plan=self.folders.plan, warnings=list(self.warnings))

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
            with self._within_limits():
                run = runner.run(splitter.end_to_end(pieces, inputs.first_docno))
        finally:
            if is_sharing:
                self.workers.reset()
        if failure := run.failure:  # The user knows nothing of the folder that holds the copies.
            copies = os.path.dirname(runner.program.script) + os.sep
            failure.traceback = failure.traceback.replace(copies, "")
            failure.message = failure.message.replace(copies, "")
        return replace(run, start_up=self.plan(inputs))

    def run_again(self, inputs: Inputs, task: Task, after: Sequence[Task] = ()) -> Outcome:
        with self._within_limits():
            return self._runner(task.schedule, task.probes).run_again(task, after)

    def under_plain_python(self, inputs: Inputs, settings: list[str]) -> bytes | None:
        """What `python job.py` really prints for these files, or None if it does not succeed."""
        program = self.folders.on_a_laptop(self.files)
        folder = Path(tempfile.mkdtemp(dir=self.workers.root))
        paths = []
        for number, (name, data) in enumerate(inputs.files.items()):
            paths.append(folder / str(number) / Path(self.full_names[name]).name)
            if paths[-1].suffix.lower() in UNPACKERS and not self.steps[0].reads_whole_files:
                paths[-1] = paths[-1].with_suffix("")  # These lines have been unpacked.
            paths[-1].parent.mkdir()
            paths[-1].write_bytes(data)
        guard = partial(keep_changes_in, str(self.workers.root), SHARED_MEMORY)
        variables = os.environ | program.env | {"TMPDIR": str(folder)}
        with (
            open(folder / "output", "wb") as output,
            subprocess.Popen(
                [sys.executable, program.script, *program.args, *settings, *map(str, paths)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=os.path.dirname(program.script),
                env=with_python_guard(variables, str(self.workers.root)),
                start_new_session=True,
                preexec_fn=guard if sys.platform == "linux" else None,
            ) as python,
        ):
            try:
                with suppress(subprocess.TimeoutExpired):
                    python.wait(max(self.clock.left, 0))
            finally:
                python.kill()
                end_group(python.pid)
        return None if python.returncode else (folder / "output").read_bytes()

    @contextmanager
    def _within_limits(self) -> Iterator[None]:
        """Raise if a limit has stopped a task, so that this is not taken for the job's crash."""
        with self.clock.stopping(self.workers):
            yield
            self.memory.check()

    def _runner(self, schedule: Schedule, probes: Probes) -> Runner:
        program = self._on_a_cluster if schedule.declared_files_only else self._on_a_laptop
        if self.folders.has_all_nearby_files and not schedule.declared_files_only:
            program = self.folders.in_one_folder(program)
        kind = Runner if self.starts_idle_reducers else _WithoutIdleReducers
        runner = kind(self.workers, program, self.folders.plan, schedule, probes)
        runner.first_hash = schedule.seed
        runner.progress = lambda phase, share: self.clock.tick()
        return runner

    @cached_property
    def _on_a_laptop(self) -> Program:
        return self.folders.on_a_laptop(self.files)

    @cached_property
    def _on_a_cluster(self) -> Program:
        return self.folders.on_a_cluster(self.files)
