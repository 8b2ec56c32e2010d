"""Hands requests to worker processes, and checks whatever comes back from them."""

import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from mrdojo.engine.dialects.interface import DialectName
from mrdojo.engine.dialects.known import DIALECTS
from mrdojo.engine.messages import Cost, Failure, Outcome, Request, Rules, shortened
from mrdojo.engine.sandbox import pipes
from mrdojo.engine.sandbox.limits import POLL_SECONDS, Allowance, Call, lack_of_room
from mrdojo.engine.sandbox.processes import HASH_SEEDS, Launcher, MachineError, Process, new_folder
from mrdojo.engine.sandbox.scratch import is_overfull, remove_tree

MAX_FAILURE_TEXT = 4000
# A job cannot send these to itself, so they come from a person or from the system.
_OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGQUIT")


class WorkerPool:
    """Worker processes for one job at a time. Without rules, the job is the user's own."""

    def __init__(
        self,
        rules: Rules | None = None,
        parent: Path | None = None,
        hash_seeds: int = 1,
        dialect: DialectName = "mrjob",
        started: Launcher | None = None,
    ) -> None:
        """The workers for `dialect` start at once, and those for another when they are needed.

        `started` comes from `head_start`. The pool then takes over that launcher and its folder.
        """
        self.rules = rules
        self.root = Path(started.root).parent if started else new_folder(parent)
        # A fault that may have made a job fail, although no task could tell.
        self.disturbance: MachineError | None = None
        self._seeds = HASH_SEEDS if rules else range(HASH_SEEDS[0], HASH_SEEDS[0] + hash_seeds)
        self._by_dialect: dict[str, list[Launcher]] = {"mrjob": [started]} if started else {}
        self._calls: set[Call] = set()
        self._aborts = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._launchers_for(dialect)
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
        allowance: Allowance | None = None,
        progress: Callable[[float], None] = lambda _: None,
    ) -> Outcome:
        """A worker's answer. A fault of the job is in it, and one of the machine is raised."""
        launcher = self._launchers_for(request.program.dialect)[hash_choice % len(self._seeds)]
        if request.program.has_side_files:
            launcher.load_decoder()
        isolated = request.reuse == "never"
        aborts_before = self._aborts
        call = Call(self._ready_process(launcher, isolated), request, allowance)
        outcome, status = None, 0
        call.process.has_children = not self.rules  # A graded job cannot start a process.
        try:
            with self._lock:
                self._calls.add(call)
            if self._aborts == aborts_before:
                outcome = _exchange(call, progress)
            if outcome:
                call.process.has_children &= outcome.has_children
                outcome.cost = _charge(call, with_memory=isolated)
        finally:
            with self._lock:
                self._calls.discard(call)
                # An abort may have killed the worker just after it replied.
                was_stopped = call.verdict or self._aborts != aborts_before
            if outcome and outcome.reusable and not isolated and not was_stopped:
                launcher.idle.append(call.process)
            else:
                status = call.process.end()
        outcome = _with_verdict(outcome or Outcome(failure=death(status)), call.verdict)
        if outcome.failure and self.rules:
            self._blame_the_machine(outcome.failure, 0 if call.verdict else status, self.rules)
        return outcome

    def reset(self) -> None:
        """End the workers that have run a job, so that the next one meets none of its traces."""
        for launcher in self._launchers:
            while launcher.idle:
                launcher.idle.pop().end()

    def running_pids(self) -> list[int]:
        """The process ids of the workers that are serving a request."""
        with self._lock:
            return [call.process.pid for call in self._calls]

    def abort(self) -> None:
        """Stop the tasks that are running, and those whose worker is still starting."""
        with self._lock:
            self._aborts += 1
            for call in self._calls:
                call.process.kill()

    def close(self) -> None:
        self._closing.set()
        self.abort()
        with suppress(MachineError):  # Their template has gone, and they with it.
            self.reset()
        for launcher in self._launchers:
            launcher.close()
        remove_tree(self.root)

    @property
    def _launchers(self) -> list[Launcher]:
        return [launcher for launchers in self._by_dialect.values() for launcher in launchers]

    def _launchers_for(self, dialect: DialectName) -> list[Launcher]:
        """Only a dialect with packages of its own needs workers of its own."""
        name = dialect if DIALECTS[dialect].packages else "mrjob"
        with self._lock:
            if name not in self._by_dialect:
                launchers = [Launcher(self.root, self.rules, seed, name) for seed in self._seeds]
                self._by_dialect[name] = launchers
            return self._by_dialect[name]

    def _ready_process(self, launcher: Launcher, isolated: bool) -> Process:
        with self._lock:
            if launcher.idle and not isolated:
                return launcher.idle.pop()
        process = launcher.launch()
        try:
            pipes.receive(process.replies)
        except EOFError:
            process.end()
            raise launcher.failure() from None
        return process

    def _blame_the_machine(self, failure: Failure, status: int, rules: Rules) -> None:
        """Raise if this failure is not the job's, and note it if it may not be."""
        if failure.kind == "machine":
            raise MachineError(failure.message)
        is_from_outside = -status in (getattr(signal, name, None) for name in _OUTSIDE_SIGNALS)
        if failure == death(status) and is_from_outside:
            raise MachineError(f"a worker process was killed from outside (signal {-status})")
        self.disturbance = self.disturbance or lack_of_room(self.root, rules)

    def _guard(self, rules: Rules) -> None:
        while not self._closing.wait(POLL_SECONDS):
            with self._lock, suppress(OSError):
                for call in self._calls:
                    call.enforce(rules)
                # A worker that has replied may not have stopped.
                for process in [process for each in self._launchers for process in each.idle]:
                    if is_overfull(process.scratch, rules.disk_mb << 20):
                        process.signal("SIGUSR1")
                self.disturbance = self.disturbance or lack_of_room(self.root, rules)


def _exchange(call: Call, progress: Callable[[float], None]) -> Outcome | None:
    """Send the request and read the reply. Returns None if there is no proper one."""
    process, allowance = call.process, call.allowance
    try:
        pipes.send(process.requests, call.request)
        while True:
            data = pipes.receive(process.replies, allowance.output_bytes if allowance else None)
            if allowance:
                allowance.output_bytes -= len(data)
            outcome = pipes.OUTCOMES.decode(data)
            if outcome.progress is None:
                return outcome
            progress(outcome.progress)
    except pipes.TooLarge:
        call.verdict = Failure("limit", "The job's output is over the size limit.")
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        call.verdict = call.verdict or Failure("exit", "The job interfered with its worker.")
    except (EOFError, OSError):
        process.wait_a_moment()  # So that its exit status is its own, and not from our kill.
    return None


def _charge(call: Call, with_memory: bool) -> Cost:
    """What the call has cost. This is taken from its allowance."""
    task = call.request.task
    cost = Cost(task.bytes_in if task else 0, call.seconds_working())
    if with_memory:
        cost.peak_memory = call.process.peak_memory()
    if call.allowance:
        call.verdict = call.verdict or call.out_of_time()
        call.allowance.total_seconds -= cost.seconds + call.seconds_asleep
    return cost


def death(status: int) -> Failure:
    if status == pipes.OUT_OF_MEMORY:
        return Failure("memory", "The job ran out of memory.")
    how = f"signal {-status}" if status < 0 else f"exit status {status}"
    message = f"The job's process ended before its task had finished ({how})."
    if status == -signal.SIGSEGV:
        message += " One way to cause this is very deep recursion after sys.setrecursionlimit."
    return Failure("exit", message)


def _with_verdict(outcome: Outcome, verdict: Failure | None) -> Outcome:
    if verdict and outcome.failure and outcome.failure.kind == verdict.kind:
        outcome.failure.message = verdict.message
    elif verdict:
        outcome.failure = verdict
    if failure := outcome.failure:  # A worker's own limits on these cannot be trusted.
        for name in ("message", "error_type", "traceback", "where", "place", "record"):
            setattr(failure, name, shortened(getattr(failure, name), MAX_FAILURE_TEXT))
    return outcome
