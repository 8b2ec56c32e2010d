"""Stops a graded job that breaks a limit, and never blames a job for the state of the machine."""

import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from mrdojo.engine.messages import Failure, Request, Rules, Task
from mrdojo.engine.sandbox.processes import MachineError, Process
from mrdojo.engine.sandbox.scratch import is_overfull

POLL_SECONDS = 0.05
# A task may sleep for this many times its processor time, and at least for so many seconds.
SLEEP_FACTOR, LEAST_SLEEP_SECONDS = 5, 5
# How long a task that is out of time gets to say which line it is stuck on.
GRACE_SECONDS = 0.5
# Tiny tasks use little of a job's time and much of the grader's, so they are counted as well.
MAX_TASKS = 30_000
# Every task builds the job's whole list of steps, so it counts once more for each this many.
STEPS_PER_EXTRA_TASK = 100
# In a loop, or after the first few steps, it also counts once more for each this many bytes.
BYTES_PER_EXTRA_TASK, FEW_STEPS = 10_000, 10
TOO_MANY_STEPS = "TooManySteps"  # an error type


@dataclass
class Allowance:
    """What the tasks of one run may use."""

    task_seconds: float  # of processor time, for each task
    output_bytes: int  # left for all of them
    total_seconds: float  # of working or sleeping, left for all of them
    tasks: int = MAX_TASKS  # left for all of them

    def take_task(self, task: Task, steps_in_job: int) -> Failure | None:
        """Count one more task. Returns a failure if the job has none left."""
        self.tasks -= 1 + steps_in_job // STEPS_PER_EXTRA_TASK
        if task.round or task.step_number >= FEW_STEPS:
            self.tasks -= task.bytes_in // BYTES_PER_EXTRA_TASK
        if self.tasks >= 0:
            return None
        message = (
            f"The job has used up the {MAX_TASKS:,} tasks that it may run in all of its checks. "
            "Every step and every round takes new tasks, and a large one counts as several."
        )
        return Failure("limit", message, TOO_MANY_STEPS)


@dataclass(eq=False)
class Call:
    """A request that a worker is attempt. Its `verdict` is why it had to be stopped, if it was."""

    process: Process
    request: Request
    allowance: Allowance | None
    verdict: Failure | None = None
    seconds_asleep: float = 0
    seconds_held_up: float = 0

    def __post_init__(self) -> None:
        self._started_at = time.monotonic()
        self._kill_at = 0.0
        self._seconds_before = self.process.cpu_seconds()

    def seconds_working(self) -> float:
        return self.process.cpu_seconds() - self._seconds_before

    def enforce(self, rules: Rules) -> None:
        """Look at the task, and stop it if need be. This is called every POLL_SECONDS."""
        if self.verdict:
            if time.monotonic() > self._kill_at:
                self.process.signal("SIGKILL")
        elif is_overfull(self.process.scratch, rules.disk_mb << 20):
            cause = f"The job wrote over {rules.disk_mb} MB, or too many files."
            self.verdict = Failure("limit", cause)
            self.process.signal("SIGKILL")
        else:
            self._count_idle_time()
            self.verdict = self.out_of_time()
            if self.verdict:
                self._kill_at = time.monotonic() + GRACE_SECONDS
                self.process.signal("SIGXCPU")

    def out_of_time(self) -> Failure | None:
        if not self.allowance:
            return None
        limit, working = self.allowance.task_seconds, self.seconds_working()
        idle_limit = max(SLEEP_FACTOR * limit, LEAST_SLEEP_SECONDS)
        if working > limit:
            cause = f"A task was still running after {limit:.3g} s of processor time"
        elif self.seconds_asleep > idle_limit:
            cause = f"A task was still waiting after {idle_limit:.0f} s"
        elif working + self.seconds_asleep > self.allowance.total_seconds:
            cause = "The job used up the time for all of its checks"
        elif self.seconds_held_up > idle_limit:
            return Failure("machine", "a worker process was paused from outside")
        else:
            return None
        return Failure("timeout", f"{cause}, and was stopped.")

    def _count_idle_time(self) -> None:
        # Polls are counted, not the clock's seconds, so that nothing is counted while the whole
        # grader is paused, as by Ctrl-Z or a closed lid. Nor does a wait for a busy core count.
        if time.monotonic() < self._started_at + 1:
            return
        # Other systems do not tell a process that sleeps from one that works.
        status = self.process.status() if sys.platform == "linux" else "sleeping"
        if status == "sleeping":
            self.seconds_asleep += POLL_SECONDS
        elif status == "stopped":
            self.seconds_held_up += POLL_SECONDS


def lack_of_room(folder: Path, rules: Rules) -> MachineError | None:
    """An error if the disk cannot give a job the room that the rules promise it."""
    free_mb = shutil.disk_usage(folder).free >> 20
    if free_mb >= rules.disk_mb:
        return None
    return MachineError(
        f"the temporary folder {folder.parent} had only {free_mb} MB free, and a job may need "
        f"{rules.disk_mb} MB. Make room there, or name another folder in TMPDIR"
    )
