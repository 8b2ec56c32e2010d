"""What one checking process keeps from job to job: its workers, and what it has worked out."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.settings import Settings
from mrdojo.checks.trial import Trial
from mrdojo.engine.workers import Workers

T = TypeVar("T")


class Bench:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.workers = Workers(settings.rules)
        self._known: dict[Hashable, Any] = {}

    def trial(self, challenge: Challenge, script: Path) -> Trial:
        return Trial(challenge, script, self.workers, self.settings.seconds)

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """For what depends on the challenge alone, and so is the same for every job."""
        if key not in self._known:
            self._known[key] = work_out()
        value: T = self._known[key]
        return value

    def restart(self) -> None:
        self.workers.close()
        self.workers = Workers(self.settings.rules)

    def close(self) -> None:
        self.workers.close()
