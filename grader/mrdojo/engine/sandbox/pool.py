"""The executor's side of the trust boundary: hands requests to workers, and stops runaways."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import msgspec

from mrdojo.engine.messages import Failure, Outcome, Request, Rules
from mrdojo.engine.sandbox import pipes
from mrdojo.engine.sandbox.processes import EngineError, Launcher, Process, can_fork
from mrdojo.engine.sandbox.scratch import is_overfull, remove_tree

HASH_SEEDS = (1, 2)
# A job that waits uses no processor time, but neither does one on a busy machine.
WALL_TIME_FACTOR = 5
MIN_WALL_SECONDS = 5
POLL_SECONDS = 0.05
GRACE_SECONDS = 0.5
MAX_FAILURE_TEXT = 4000


@dataclass
class Allowance:
    """What the tasks of one run may use."""

    task_seconds: float  # of processor time, for each task
    output_bytes: int  # left for all of them
    deadline: float  # on the monotonic clock, for all of them
    cpu_used: float = 0


@dataclass(eq=False)
class _Call:
    process: Process
    request: Request
    allowance: Allowance | None
    started: float = field(default_factory=time.monotonic)
    cpu_before: float = 0
    verdict: Failure | None = None
    kill_at: float = 0

    def cpu_used(self) -> float:
        return self.process.cpu_seconds() - self.cpu_before

    def timeout(self, allowance: Allowance) -> Failure | None:
        seconds, now = allowance.task_seconds, time.monotonic()
        if self.cpu_used() > seconds:
            cause = f"A task was still running after {seconds:.3g} s of processor time"
        elif now > self.started + max(WALL_TIME_FACTOR * seconds, MIN_WALL_SECONDS):
            cause = f"A task was still waiting after {now - self.started:.0f} s"
        elif now > allowance.deadline:
            cause = "The job used up the time for all of its checks"
        else:
            return None
        return Failure("timeout", f"{cause}, and was stopped.")


class WorkerPool:
    """Worker processes for one job at a time. Without rules, the job is the user's own."""

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules
        self.root = Path(tempfile.mkdtemp(prefix="mrdojo-")).resolve()
        seeds = HASH_SEEDS if rules else HASH_SEEDS[:1]
        self._launchers = [Launcher(self.root, rules, seed) for seed in seeds]
        self._idle: list[list[Process]] = [[] for _ in seeds]
        self._calls: set[_Call] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        if rules:
            threading.Thread(target=self._guard, args=[rules], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(
        self,
        request: Request,
        *,
        hash_choice: int = 0,
        isolated: bool = False,
        allowance: Allowance | None = None,
        progress: Callable[[float], None] = lambda _: None,
    ) -> Outcome:
        """A worker's answer. Whatever the job does to its process comes back as a failure."""
        choice = hash_choice % len(self._launchers)
        if request.program.has_side_files:
            self._launchers[choice].load_decoder()
        # A new interpreter for every task would be too slow. Graded runs pay for it when they ask.
        isolated = isolated and (can_fork() or self.rules is not None)
        call = _Call(self._ready_process(choice, isolated), request, allowance)
        outcome = None
        try:
            if allowance:
                with suppress(OSError):
                    call.cpu_before = call.process.cpu_seconds()
            with self._lock:
                self._calls.add(call)
            outcome = self._exchange(call, progress)
        finally:
            with self._lock:
                self._calls.discard(call)
            status = 0
            if outcome and outcome.reusable and not isolated and not call.verdict:
                self._idle[choice].append(call.process)
            else:
                status = call.process.end()
        return _with_verdict(outcome or Outcome(failure=death(status)), call.verdict)

    def reset(self) -> None:
        """End the workers that have run a job, so that the next one meets none of its traces."""
        for idle in self._idle:
            while idle:
                idle.pop().end()

    def abort(self, after: int = -1) -> None:
        """Stop the running tasks whose number comes after this one."""
        with self._lock:
            for call in self._calls:
                if (call.request.task.number if call.request.task else 0) > after:
                    _signal(call.process, "SIGKILL")

    def close(self) -> None:
        self._closed.set()
        self.abort()
        with suppress(EngineError):  # Their template has gone, and they with it.
            self.reset()
        for launcher in self._launchers:
            launcher.close()
        remove_tree(self.root)

    def _ready_process(self, choice: int, isolated: bool) -> Process:
        with self._lock:
            if self._idle[choice] and not isolated:
                return self._idle[choice].pop()
        process = self._launchers[choice].launch()
        try:
            pipes.receive(process.replies)
        except EOFError:
            process.end()
            raise self._launchers[choice].failure() from None
        return process

    def _exchange(self, call: _Call, progress: Callable[[float], None]) -> Outcome | None:
        process, allowance = call.process, call.allowance
        try:
            pipes.send(process.requests, call.request)
            while True:
                limit = allowance.output_bytes if allowance else None
                data = pipes.receive(process.replies, limit)
                if allowance:
                    allowance.output_bytes -= len(data)
                outcome = pipes.OUTCOMES.decode(data)
                if outcome.progress is None:
                    break
                progress(outcome.progress)
            if allowance:
                with suppress(OSError):  # A worker that gives up may have gone already.
                    allowance.cpu_used += call.cpu_used()
                    call.verdict = call.verdict or call.timeout(allowance)
            return outcome
        except pipes.TooLarge:
            call.verdict = Failure("limit", "The job's output is over the size limit.")
        except (EOFError, OSError, msgspec.DecodeError, UnicodeError, RecursionError):
            pass
        return None

    def _guard(self, rules: Rules) -> None:
        while not self._closed.wait(POLL_SECONDS):
            with self._lock:
                for call in self._calls:
                    with suppress(OSError):
                        _enforce(call, rules)
                # A worker that has replied may not have stopped.
                for process in [process for idle in self._idle for process in idle]:
                    if is_overfull(process.scratch, rules.disk_mb << 20):
                        _signal(process, "SIGKILL")


def _enforce(call: _Call, rules: Rules) -> None:
    allowance, now = call.allowance, time.monotonic()
    if call.verdict:
        if now > call.kill_at:
            _signal(call.process, "SIGKILL")
    elif is_overfull(call.process.scratch, rules.disk_mb << 20):
        call.verdict = Failure(
            "limit", f"The job wrote over {rules.disk_mb} MB, or too many files."
        )
        _signal(call.process, "SIGKILL")
    elif allowance and (timeout := call.timeout(allowance)):
        call.verdict, call.kill_at = timeout, now + GRACE_SECONDS
        _signal(call.process, "SIGXCPU")  # Asks the worker which line it is stuck on.


def _signal(process: Process, name: str) -> None:
    with suppress(OSError):
        os.kill(process.pid, getattr(signal, name, signal.SIGTERM))


def death(status: int) -> Failure:
    if status == pipes.OUT_OF_MEMORY:
        return Failure("memory", "The job ran out of memory.")
    how = f"signal {-status}" if status < 0 else f"exit status {status}"
    return Failure("exit", f"The job's process ended before its task had finished ({how}).")


def _with_verdict(outcome: Outcome, verdict: Failure | None) -> Outcome:
    if verdict and outcome.failure and outcome.failure.kind == verdict.kind:
        outcome.failure.message = verdict.message
    elif verdict:
        outcome.failure = verdict
    if failure := outcome.failure:  # A worker's own limits on these cannot be trusted.
        for name in ("message", "error_type", "traceback", "place", "record"):
            setattr(failure, name, getattr(failure, name)[:MAX_FAILURE_TEXT])
    return outcome
