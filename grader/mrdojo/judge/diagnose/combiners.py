"""Watches a combiner for a change of key or of shape."""

import json
from typing import Any

from mrdojo.judge.diagnose.experiments import Experiments
from mrdojo.judge.judge import LAPTOP


def broken_law(lab: Experiments) -> str | None:
    """A law that the combiner is seen to break in one ordinary pass."""
    for task in lab.watch(lab.witnesses[-1].case, LAPTOP).tasks:
        taken = [e for e in task.events if e.stage == "combiner" and e.kind == "in"]
        given = [e for e in task.events if e.stage == "combiner" and e.kind == "out"]
        if {e.key for e in given} - {e.key for e in taken}:
            return "combiner-changes-key"
        groups = [decoded(event.value) for event in taken]
        if not all(isinstance(group, list) for group in groups):
            continue  # Not JSON, so the shapes cannot be read.
        shapes = {_shape(value) for group in groups for value in group}
        if {_shape(decoded(event.value)) for event in given} - shapes:
            return "combiner-changes-shape"
    return None


def decoded(text: str) -> Any:
    """A key or value of an event, or None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _shape(value: Any, depth: int = 3) -> str:
    if isinstance(value, list) and value and depth:
        return f"[{_shape(value[0], depth - 1)}]"
    return "number" if type(value) in (int, float) else type(value).__name__
