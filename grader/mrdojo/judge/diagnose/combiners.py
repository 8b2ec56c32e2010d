"""Watches a combiner for a change of key or of shape."""

from typing import Any

from mrdojo.judge.diagnose.experiments import Experiments, decoded
from mrdojo.judge.evidence import WIDTH
from mrdojo.judge.judge import LAPTOP


def broken_law(lab: Experiments, shapes_count: bool = True) -> str | None:
    """A law that the combiner is seen to break in one ordinary pass over the failing input.

    Ask only once the combiner is known to matter to the failure.
    """
    for task in lab.watch(lab.smallest.case, LAPTOP).tasks:
        taken = [e for e in task.events if e.stage == "combiner" and e.kind == "in"]
        given = [e for e in task.events if e.stage == "combiner" and e.kind == "out"]
        keys = {event.key for event in taken}
        if new_key := next((event.key for event in given if event.key not in keys), None):
            lab.facts["Combiner"] = f"yields the key {new_key[:WIDTH]}, which it was not given"
            return "combiner-changes-key"
        groups = [decoded(event.value) for event in taken]
        if not (shapes_count and all(isinstance(group, list) for group in groups)):
            continue  # Unless the values are JSON, their shapes cannot be read.
        values = [value for group in groups for value in group]
        for event in given:
            if not any(_have_one_shape(decoded(event.value), value) for value in values):
                lab.facts["Combiner"] = (
                    f"yields {event.value[:WIDTH]}, which is like none of the values that it got"
                )
                return "combiner-changes-shape"
    return None


def _have_one_shape(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return not (one and other) or _have_one_shape(one[0], other[0])
    return type(one) is type(other) or {type(one), type(other)} == {int, float}
