"""The task function: one request in, one outcome out. Every executor calls this."""

import errno
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from types import FrameType
from typing import NoReturn

from mrdojo.engine.jobs.loading import Loader
from mrdojo.engine.jobs.mrjob_setup import adjust_mrjob
from mrdojo.engine.jobs.planning import make_plan
from mrdojo.engine.messages import Failure, Outcome, Probes, Request
from mrdojo.engine.task import failures, probes
from mrdojo.engine.task.capture import Capture
from mrdojo.engine.task.environment import Folders, task_environment
from mrdojo.engine.task.running import TaskRun


class Serving:
    """One request under way."""

    def __init__(
        self,
        request: Request,
        progress: Callable[[float], None] = lambda _: None,
        give_up: Callable[[Outcome], NoReturn] | None = None,
    ) -> None:
        self.request, self.progress, self.give_up = request, progress, give_up
        self.outcome = Outcome()
        self.capture = Capture(request.print_limit, self._flooded)
        self.loader: Loader | None = None
        self.task_run: TaskRun | None = None

    def serve(self, folders: Folders) -> Outcome:
        adjust_mrjob()
        task, outcome = self.request.task, self.outcome
        wanted = task.probes if task else Probes()
        with task_environment(self.request.program, folders):
            loader = self.loader = Loader(self.request.program, wanted.shared_state)
            try:
                with self.capture.active(), ExitStack() as watching:
                    if wanted.count_reads_of:
                        watching.enter_context(
                            probes.counting_reads(wanted.count_reads_of, outcome)
                        )
                    if task:
                        self.task_run = TaskRun(task, loader, outcome, self.progress)
                        self.task_run.run()
                    else:
                        outcome.plan = make_plan(loader)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    traceback.clear_frames(error.__traceback__)  # Describing it needs some room.
                failure = failures.describe(error, loader)
                if isinstance(error, OSError) and error.errno == errno.EFBIG:
                    failure.kind, failure.message = "limit", "The job wrote too large a file."
                return self._failed(failure)
        self.capture.copy_to(outcome)
        return outcome

    def interrupt(self, failure: Failure, frame: FrameType | None = None) -> None:
        """Report where the job is and end the process. An exception could be swallowed."""
        if self.loader:
            failure.traceback = failures.own_frames(traceback.extract_stack(frame), self.loader)
        if self.give_up:
            self.give_up(self._failed(failure))

    def _flooded(self) -> None:
        self.interrupt(Failure("printing", "The job printed without end, and was stopped."))

    def _failed(self, failure: Failure) -> Outcome:
        if self.task_run:
            self.task_run.locate(failure)
        outcome = Outcome(failure=failure, events=self.outcome.events)
        self.capture.copy_to(outcome)
        return outcome
