"""Measures the memory that a job holds in one task, without what the engine holds for it.

A process's own size cannot tell the two apart, and differs from one system to the next. So the
task's input is read beforehand, its output is thrown away, and Python counts every byte that is
allocated in between. The same job and input then give the same figures on every machine.
"""

import pickle
import tracemalloc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mrdojo.engine.jobs.interface import Input, Job, Refusal
from mrdojo.engine.messages import Outcome, Plan, Stage, Task
from mrdojo.engine.shuffle.codec import Output, Pair, Reader

# Allocated as counting starts. If the count falls below it, the job has tampered with the count.
BALLAST_BYTES = 1 << 20


class MeteredJob:
    """Notes the most memory that is held before, during and after a stage's loop over its input."""

    def __init__(self, job: Job, outcome: Outcome) -> None:
        self.job, self.outcome = job, outcome

    def plan(self) -> Plan:
        return self.job.plan()

    @contextmanager
    def start(self, task: Task, stage: Stage, given: Input) -> Iterator[Output]:
        def metered_input(read: Reader) -> Iterator[Pair]:
            # Each record is made anew as the job takes it, so that keeping it counts.
            packed = [(pickle.dumps(k), _packed(stage, v)) for k, v in given.decoded(read)]
            tracemalloc.start()
            self._ballast = bytes(BALLAST_BYTES)
            return self._unpacked(stage, packed)

        try:
            with self.job.start(task, stage, Input(metered_input, given.chunks)) as output:
                assert isinstance(output, Output), "a command's memory is not Python's to count"
                for _ in output.pairs:
                    pass
                self._note(f"{stage}_final")
        finally:
            tracemalloc.stop()
            self._ballast = b""  # Left to the garbage collector, these would fill the memory.
        yield output

    def _unpacked(self, stage: Stage, packed: list[tuple[bytes, Any]]) -> Iterator[Pair]:
        self._note(f"{stage}_init")
        for key, value in packed:
            if stage == "mapper":
                yield pickle.loads(key), pickle.loads(value)
            else:
                yield pickle.loads(key), (pickle.loads(item) for item in value)
        self._note(stage)

    def _note(self, part: str) -> None:
        held, peak = tracemalloc.get_traced_memory()
        if held < BALLAST_BYTES:
            raise Refusal("exit", "The job interfered with the measuring of its memory.")
        self.outcome.memory_held[part] = peak - BALLAST_BYTES
        tracemalloc.reset_peak()


def _packed(stage: Stage, value: Iterable[Any]) -> bytes | list[bytes]:
    return pickle.dumps(value) if stage == "mapper" else [pickle.dumps(item) for item in value]
