"""All that the rest of the engine knows about a job."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Protocol

from mrdojo.engine.messages import FailureKind, Plan, Stage, Task
from mrdojo.engine.shuffle.codec import Output, Pair, Reader

# Decodes a stage's input: to (key, value) for a mapper, and to (key, values) for the others.
Input = Callable[[Reader], Iterable[Pair]]


class Job(Protocol):
    def plan(self) -> Plan:
        """The job's steps, and the files that they need."""

    def start(self, task: Task, stage: Stage, given: Input) -> AbstractContextManager[Output]:
        """Start a new mapper, combiner or reducer. It works as its output is read."""


class Refusal(Exception):
    """A failure that needs no traceback."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind
