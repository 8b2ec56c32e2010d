"""The time and the memory that an audit may take."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from mrdojo.engine.runners.local import Progress
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.judge.judge import OutOfTime

POLL_SECONDS = 0.1


class OutOfMemory(Exception):
    """A task held more memory than the user has allowed, and was stopped."""


class Clock:
    """The time that an audit may take."""

    def __init__(self, seconds: float, progress: Progress) -> None:
        self.seconds, self.progress = seconds, progress
        self.started_at = time.monotonic()
        self.deadline = 0.96 * seconds  # The rest is for starting and for clearing up.
        self.doing = "starting"

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started_at

    @property
    def left(self) -> float:
        return self.deadline - self.elapsed

    def begin(self, doing: str) -> None:
        self.doing = doing
        self.tick()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime

    def tick(self) -> None:
        """Show the progress, or raise OutOfTime."""
        self.check()
        label = f"{self.doing} ({self.elapsed:.0f} s of at most {self.seconds:g})"
        self.progress(label, self.elapsed / self.seconds)

    @contextmanager
    def part_of_the_rest(self, share: float) -> Iterator[None]:
        """Let some work take only this share of the time that is left."""
        before, self.deadline = self.deadline, self.elapsed + share * self.left
        try:
            yield
        finally:
            self.deadline = before

    @contextmanager
    def stopping(self, workers: WorkerPool) -> Iterator[None]:
        """End the workers' tasks when the time is over, so that this is not taken for a crash."""
        self.tick()
        timer = threading.Timer(min(self.left, threading.TIMEOUT_MAX), workers.abort)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
        self.tick()


class MemoryCap:
    """Stops the tasks if one of them, with the processes that it has started, holds too much."""

    def __init__(self, workers: WorkerPool, megabytes: int) -> None:
        self.workers, self.most_bytes = workers, megabytes << 20
        self._was_passed = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=[done])
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def check(self) -> None:
        """Raise OutOfMemory if tasks were stopped since the last check."""
        if self._was_passed:
            self._was_passed = False
            raise OutOfMemory

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(POLL_SECONDS):
            if any(_bytes_held(pid) > self.most_bytes for pid in self.workers.running_pids()):
                self._was_passed = True
                self.workers.abort()


def _bytes_held(pid: int) -> int:
    held = 0
    with suppress(psutil.Error):  # A process may end at any moment.
        worker = psutil.Process(pid)
        for process in [worker, *worker.children(recursive=True)]:
            held += process.memory_info().rss
    return held
