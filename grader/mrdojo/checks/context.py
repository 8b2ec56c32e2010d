"""What one checking process keeps from job to job: its workers, and what it has worked out."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.judge import Judge
from mrdojo.checks.settings import Settings
from mrdojo.engine.sandbox.pool import WorkerPool

T = TypeVar("T")


class CheckContext:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.workers = WorkerPool(settings.rules)
        self._known: dict[Hashable, Any] = {}

    def judge(self, challenge: Challenge, script: Path) -> Judge:
        return Judge(challenge, script, self.workers, self.settings.seconds)

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """For what depends on the challenge alone, and so is the same for every job."""
        if key not in self._known:
            self._known[key] = work_out()
        value: T = self._known[key]
        return value

    def restart(self) -> None:
        self.workers.close()
        self.workers = WorkerPool(self.settings.rules)

    def close(self) -> None:
        self.workers.close()
