"""Watches a job at work, for traces and diagnoses."""

import builtins
import io
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mrdojo.engine.messages import Event, Outcome, Stage
from mrdojo.engine.shuffle.codec import Pair

MAX_EVENTS = 50_000


def plain(text: str) -> str:
    """Text that can be sent: without lone surrogates."""
    return text.encode(errors="backslashreplace").decode()


def shown(value: Any) -> str:
    try:
        return plain(json.dumps(value, ensure_ascii=False))
    except (TypeError, ValueError):
        return plain(repr(value))


class Recorder:
    """Notes each record that goes into or comes out of one stage."""

    def __init__(self, events: list[Event], stage: Stage) -> None:
        self.events, self.stage = events, stage
        self._note(Event(stage, "start"))

    def _note(self, event: Event) -> None:
        if len(self.events) < MAX_EVENTS:
            self.events.append(event)

    def inputs(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        for key, value in pairs:
            self._note(Event(self.stage, "in", shown(key), shown(value)))
            yield key, value
        self._note(Event(self.stage, "end"))

    def groups(self, groups: Iterable[Pair]) -> Iterator[Pair]:
        for key, values in self.inputs((key, list(values)) for key, values in groups):
            yield key, (value for value in values)

    def outputs(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        for key, value in pairs:
            self._note(Event(self.stage, "out", shown(key), shown(value)))
            yield key, value


@contextmanager
def counting_reads(name: str, outcome: Outcome) -> Iterator[None]:
    """Count how often a file of this name is opened, or wound back to its start."""
    real_open = io.open

    def counting_open(file: Any, *args: Any, **kwargs: Any) -> Any:
        stream = real_open(file, *args, **kwargs)
        if not isinstance(file, int) and os.path.basename(os.fsdecode(file)) == name:
            outcome.file_reads += 1
            real_seek = stream.seek

            def seek(*where: int) -> Any:
                outcome.file_reads += not any(where)
                return real_seek(*where)

            stream.seek = seek
        return stream

    builtins.open = io.open = counting_open
    try:
        yield
    finally:
        builtins.open = io.open = real_open


def container_sizes(job: Any) -> dict[str, int]:
    """The sizes of the dicts and lists that a job keeps on itself."""
    attributes = vars(type(job)) | vars(job)
    return {
        name: len(value) for name, value in attributes.items() if isinstance(value, dict | list)
    }
