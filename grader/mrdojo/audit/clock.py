"""The time that an audit may take."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mrdojo.engine.runners.local import Progress
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.judge.judge import OutOfTime


class Clock:
    def __init__(self, seconds: float, progress: Progress) -> None:
        self.seconds, self.progress = seconds, progress
        self.started_at = time.monotonic()
        self.stop_share = 0.96  # of the seconds. The rest is for starting and for clearing up.
        self.doing = "starting"

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started_at

    @property
    def left(self) -> float:
        return self.seconds * self.stop_share - self.elapsed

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
    def until(self, share: float) -> Iterator[None]:
        """Let some work go on only until this share of the time has passed."""
        before, self.stop_share = self.stop_share, share
        try:
            yield
        finally:
            self.stop_share = before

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
