"""The task function: one request in, one outcome out. Every runner's workers call this."""

import os
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from types import FrameType, ModuleType
from typing import NoReturn

from mrdojo.engine.dialects.interface import DialectName
from mrdojo.engine.dialects.known import DIALECTS
from mrdojo.engine.dialects.mrjob.python_job import PythonJob
from mrdojo.engine.dialects.streaming.folder_job import FolderJob
from mrdojo.engine.dialects.streaming.named_commands import NamedCommands
from mrdojo.engine.jobs.interface import Job, WholeJob
from mrdojo.engine.jobs.loader import Loader
from mrdojo.engine.jobs.mrjob_setup import adjust_mrjob
from mrdojo.engine.messages import Failure, Outcome, Probes, Request, Task
from mrdojo.engine.task import failures
from mrdojo.engine.task.capture import Capture
from mrdojo.engine.task.environment import Folders, task_environment, task_variables
from mrdojo.engine.task.meters import MeteredJob, ReplayedJob
from mrdojo.engine.task.probes import ProbedJob, ProbedLoader
from mrdojo.engine.task.stages import Work, run_map_task, run_reduce_task


@cache
def runtime_of(dialect: DialectName) -> ModuleType | None:
    """A confined worker cannot import it, so its template calls this beforehand."""
    name = DIALECTS[dialect].runtime
    return import_module(name) if name else None


class Attempt:
    """One request under way."""

    def __init__(
        self,
        request: Request,
        progress: Callable[[float], None] = lambda _: None,
        give_up: Callable[[Outcome], NoReturn] | None = None,
        interactive: bool = False,
    ) -> None:
        self.request, self.progress, self.give_up = request, progress, give_up
        self.outcome = Outcome()
        self.capture = Capture(request.print_limit, self.interrupt, interactive)
        self.loader: Loader | None = None
        self.work: Work | None = None
        self.interruption: Failure | None = None
        self.before_script: Callable[[], None] = lambda: None

    def serve(self, folders: Folders) -> Outcome:
        adjust_mrjob()
        with task_environment(self.request.program, folders):
            work, self.loader = self._work()
            self.loader.before_script = self.before_script
            try:
                with self.capture.active():
                    work()
            except BaseException as error:
                return self._failed(self.interruption or failures.describe(error, self.loader))
            if self.interruption:
                return self._failed(self.interruption)
        self.loader = self.work = None  # So that the job can be cleared away.
        self.capture.copy_to(self.outcome)
        return self.outcome

    def interrupt(self, failure: Failure, frame: FrameType | None = None) -> None:
        """Report where the job is and end the process. An exception could be swallowed.

        Where the process cannot be given up, the task fails when it has run to its end.
        """
        if self.interruption and not self.give_up:
            return
        self.interruption = failure
        if self.loader:
            failures.note_stop(failure, frame or sys._getframe(), self.loader)
        if self.give_up:
            self.give_up(self._failed(failure))

    def _work(self) -> tuple[Callable[[], None], Loader]:
        """What the request asks for: a task, a whole program, or a plan."""
        program, task, whole = self.request.program, self.request.task, self.request.whole
        job: Job | WholeJob
        if runtime := runtime_of(program.dialect):
            loader = Loader(program)
            job = whole_job = runtime.WholeJob(loader, self.outcome, self.interrupt)
            if whole:
                return partial(whole_job.run, whole), loader
        else:
            job, loader = self._job()
            if task:
                return partial(self._run, task, job), loader
        return lambda: setattr(self.outcome, "plan", job.plan()), loader

    def _job(self) -> tuple[Job, Loader]:
        program, task = self.request.program, self.request.task
        probed = ProbedLoader(program, task) if task and task.probes != Probes() else None
        loader = probed or Loader(program)
        warnings = self.outcome.warnings
        job: Job = PythonJob(loader, warnings)
        if program.dialect == "streaming":
            job = FolderJob(loader, warnings, is_debugged=bool(self.capture.terminal))
        elif program.commands:
            job = NamedCommands(program, warnings)
        if probed and probed.probes.memory:
            return MeteredJob(job, self.outcome), loader
        if probed and probed.probes.replays:
            return ReplayedJob(job), loader
        return ProbedJob(job, probed, self.outcome) if probed else job, loader

    def _run(self, task: Task, job: Job) -> None:
        os.environ.update(task_variables(task))
        self.capture.limits_counters = not task.schedule.plain_mrjob
        self.work = Work(task, job, self.outcome, self.progress)
        if task.split:
            run_map_task(self.work, task.split)
        else:
            run_reduce_task(self.work)
            if not (task.blocks or task.schedule.plain_mrjob):
                self.capture.counters.clear()  # Hadoop drops them with the reducer's output.

    def _failed(self, failure: Failure) -> Outcome:
        if self.work:
            failure.step_number, failure.round = self.work.task.step_number, self.work.task.round
            if self.work.under_way:
                failure.stage, reader = self.work.under_way[-1]
                reader.locate(failure)
        outcome = Outcome(failure=failure, events=self.outcome.events, stages=self.outcome.stages)
        outcome.files_read = self.outcome.files_read
        outcome.has_more_events = self.outcome.has_more_events
        self.capture.copy_to(outcome)
        return outcome
