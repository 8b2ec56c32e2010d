"""Keeps what a job prints, and the counters that mrjob reports through standard error."""

import io
import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mrdojo.engine.messages import Failure, Outcome
from mrdojo.engine.results import MAX_STEP_COUNTERS, too_many_counters

KEPT_BYTES = 4000
MAX_COUNT = 2**63 - 1


class _Sink(io.RawIOBase):
    def __init__(self, capture: "Capture") -> None:
        self.capture = capture
        self.kept = b""
        self.total = 0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        text = bytes(data)
        if b"reporter:" not in text:
            self._keep(text)
            return len(text)
        for line in text.splitlines(keepends=True):
            if not self.capture.report(line):
                self._keep(line)
        return len(text)

    def _keep(self, text: bytes) -> None:
        if self.capture.terminal:
            print(text.decode(errors="replace"), end="", file=self.capture.terminal, flush=True)
        else:
            self.kept += text[: KEPT_BYTES - len(self.kept)]
            self.total += len(text)
            if self.capture.limit is not None and self.total > self.capture.limit:
                message = "The job printed without end, and was stopped."
                self.capture.stop(Failure("printing", message))

    def text(self) -> str:
        text, more = self.kept.decode(errors="replace"), self.total - len(self.kept)
        return f"{text}\n... and {more:,} more bytes" if more else text


def _no_debugger(*_: Any, **__: Any) -> None:
    raise BdbQuit  # as pdb does when it finds nobody there


class Capture:
    def __init__(
        self, limit: int | None, stop: Callable[[Failure], None], interactive: bool
    ) -> None:
        self.terminal = sys.stderr if interactive else None  # where a debugger's user is
        self.limit = limit
        self.stop = stop  # It raises nothing, since the job could catch that and go on.
        self.counters: dict[bytes, int] = {}
        self.limits_counters = True
        self.stdout, self.stderr = _Sink(self), _Sink(self)

    @contextmanager
    def active(self) -> Iterator[None]:
        originals = sys.stdin, sys.stdout, sys.stderr, sys.breakpointhook
        streams = [
            io.TextIOWrapper(io.BufferedWriter(sink), "utf-8", "backslashreplace", newline="\n")
            for sink in (self.stdout, self.stderr)
        ]
        streams[1].reconfigure(line_buffering=True)
        sys.stderr = streams[1]
        if not self.terminal:
            sys.stdin, sys.stdout = io.TextIOWrapper(io.BytesIO(), "utf-8"), streams[0]
            sys.breakpointhook = _no_debugger
        elif not sys.stdout.isatty():  # The prompt must stay out of the job's output.
            sys.stdout = self.terminal
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, sys.breakpointhook = originals
            for stream in streams:
                with suppress(ValueError):  # The job may have closed it.
                    stream.flush()

    def report(self, line: bytes) -> bool:
        """Take a line of Hadoop Streaming's reporter protocol, if that is what it is."""
        name, _, amount = line.rpartition(b",")
        if not name.startswith(b"reporter:counter:") or name.count(b",") != 1:
            return line.startswith(b"reporter:status:")
        try:
            total = self.counters.get(name, 0) + int(amount)
        except ValueError:
            return False
        is_full = self.limits_counters and len(self.counters) == MAX_STEP_COUNTERS
        if abs(total) > MAX_COUNT:
            self.stop(
                Failure("exception", "A counter can hold at most 2**63 - 1.", "OverflowError")
            )
        elif is_full and name not in self.counters:
            self.stop(too_many_counters())
        else:
            self.counters[name] = total
        return True

    def copy_to(self, outcome: Outcome) -> None:
        outcome.stdout, outcome.stderr = self.stdout.text(), self.stderr.text()
        for name, amount in self.counters.items():
            group, _, counter = name.decode(errors="replace").split(":", 2)[2].partition(",")
            outcome.counters.setdefault(group, {})[counter] = amount
