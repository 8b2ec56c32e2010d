"""Turns a task's events into calls of the job's functions, and finds what each record came from."""

import re
from dataclasses import dataclass, field

from mrdojo.engine.messages import Event, Outcome, Stage
from mrdojo.trace.board import Row


@dataclass
class Call:
    """One call of a job's function. Without `given`, it is the task's _init or _final."""

    name: str
    given: Event | None = None
    yielded: list[Event] = field(default_factory=list)
    inputs: list[Row] = field(default_factory=list)  # the rows that `given` stands for


def starts(task: Outcome, stage: Stage) -> list[list[Call]]:
    """The calls that followed each time that a task started this stage."""
    found: list[list[Call]] = []
    for event in task.events:
        if event.stage != stage:
            continue
        if event.kind == "start":
            found.append([Call(f"{stage}_init")])
        elif event.kind == "in":
            found[-1].append(Call(stage, event))
        elif event.kind == "end":
            found[-1].append(Call(f"{stage}_final"))
        else:
            found[-1][-1].yielded.append(event)
    return found


def calls_of(task: Outcome, stage: Stage) -> list[Call]:
    """A mapper or a reducer is started only once in its task."""
    return next(iter(starts(task, stage)), [])


def combiner_passes(task: Outcome) -> list[list[list[Call]]]:
    """The combiner is started for each reducer's share. Starts on other keys make one pass."""
    passes: list[list[list[Call]]] = []
    for calls in starts(task, "combiner"):
        for earlier in passes:
            if all(_keys(calls).isdisjoint(_keys(other)) for other in earlier):
                earlier.append(calls)
                break
        else:
            passes.append([calls])
    return passes


def _keys(calls: list[Call]) -> set[str]:
    return {call.given.key for call in calls if call.given}


def take_group(waiting: list[Row], group: Event) -> list[Row]:
    """Takes out the rows that make up a key's list of values."""
    taken = []
    values_left = f", {group.value[1:-1]}, "
    for row in list(waiting):
        if row.key == group.key and f", {row.value}, " in values_left:
            values_left = values_left.replace(f", {row.value}, ", ", ", 1)
            waiting.remove(row)
            taken.append(row)
    return taken


def take_record(waiting: list[Row], key: str, value: str) -> list[Row]:
    """Takes out one row that has this key and value, if there is any."""
    for row in waiting:
        if (row.key, row.value) == (key, value):
            waiting.remove(row)
            return [row]
    return []


def likely_sources(key: str, inputs: list[Row]) -> list[Row]:
    """For a record that was made from what a task kept, such as in a _final or by a script.

    No call says which inputs went into it. Those with its key, or with the words of its key, stand
    in for them; and if there are none, all do.
    """
    same_key = [row for row in inputs if row.key == key]
    same_words = [row for row in inputs if words_in(key) <= words_in(f"{row.key} {row.value}")]
    return same_key or same_words or inputs


def words_in(text: str) -> set[str]:
    """Runs of letters. A number is no sign that two records have to do with each other."""
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
