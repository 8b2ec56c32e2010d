"""Steps that run round after round, and the order in which a job's steps therefore run."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mrdojo.job.errors import InputError

MAX_ROUNDS = 200
# Counters are for a few totals. The first is Hadoop's own limit.
MAX_COUNTERS, MAX_COUNTERS_TEXT = 120, 10_000

# Names in a step's jobconf.
LOOP, ROUND, PREVIOUS_COUNTERS = "mrdojo.loop", "mrdojo.round", "mrdojo.previous.counters"

Counters = Mapping[str, Mapping[str, int]]  # by group, and then by name


class LoopError(InputError):
    """A loop that cannot be run, or that does not end."""


@dataclass(frozen=True)
class Loop:
    """What the first of some repeated steps says about them all."""

    steps: int
    times: int | None
    counter_group: str | None = None
    counter_name: str = ""


def repeat(
    *steps: Any, times: int | None = None, while_counter: tuple[str, str] | None = None
) -> list[Any]:
    """These MRSteps, marked to be run again and again. Put a * before it in the list of steps.

    There are `times` rounds. With `while_counter=(group, name)`, a round is the last one if it
    adds nothing to that counter.
    """
    if times is None and while_counter is None:
        raise TypeError("repeat() needs times=NUMBER or while_counter=(GROUP, NAME)")
    if times is not None and (not isinstance(times, int) or times < 0):
        raise TypeError(f"times must be a whole number that is not negative, not {times!r}")
    if while_counter is not None and (isinstance(while_counter, str) or len(while_counter) != 2):
        raise TypeError("while_counter must be a pair: the counter's group and its name")
    _check_steps(steps)
    if times == 0:
        return []
    loop = Loop(len(steps), times, *map(as_reported, while_counter or ()))
    jobconf = {**(steps[0]["jobconf"] or {}), LOOP: json.dumps([*vars(loop).values()])}
    first = copy.copy(steps[0])
    first._steps = first._steps | {"jobconf": jobconf}
    return [first, *steps[1:]]


def _check_steps(steps: Sequence[Any]) -> None:
    from mrjob.job import MRJob  # Slow to import, and most of the kit does without it.
    from mrjob.step import MRStep

    if not steps or not all(isinstance(step, MRStep) for step in steps):
        raise TypeError("repeat() takes one or more MRSteps, with commas between them")
    for step in steps:
        if LOOP in (step["jobconf"] or {}):
            raise TypeError("one repeat() cannot stand inside another")
        jobs = (getattr(method, "__self__", None) for method in step._steps.values())
        if any(isinstance(job, MRJob) and not hasattr(job, "previous_count") for job in jobs):
            raise TypeError("repeat() works only in a LineJob")


def as_reported(name: object) -> str:
    """A counter's group or name, as mrjob reports it."""
    return str(name).replace(",", ";")


def loops_of(job: Any) -> list[Loop | None]:
    """For each of a job's steps, the loop that starts there."""
    steps = job.steps()
    if any(isinstance(step, list) for step in steps):
        raise LoopError("steps() holds a list. To repeat steps, write *repeat(...), with the star.")
    marks = [step.description(n).get("jobconf", {}).get(LOOP) for n, step in enumerate(steps)]
    loops = [Loop(*json.loads(mark)) if mark else None for mark in marks]
    if loops and loops[0]:
        raise LoopError(
            "A loop cannot come first, because its first round would read lines and its second "
            "records. Put a step before it that turns the lines into records."
        )
    ends_in_a_loop = any(loop and n + loop.steps == len(loops) for n, loop in enumerate(loops))
    if ends_in_a_loop and type(job.output_protocol()) is not type(job.internal_protocol()):
        raise LoopError(
            "A loop cannot come last when the output has a protocol of its own, because no round "
            "knows that it is the last. Put a step after it that writes the output."
        )
    return loops


class Turn(NamedTuple):
    """One run of one step."""

    step: int
    round: int  # from 1, or 0 outside a loop
    jobconf: dict[str, str]  # how its tasks learn the round, and the previous step's counters


def turns(loops: Sequence[Loop | None], latest_counters: Callable[[], Counters]) -> Iterator[Turn]:
    """What to run next. Finish each turn before asking for another, since counters may decide."""
    counters: Counters = {}
    first = 0
    while first < len(loops):
        loop = loops[first] or Loop(steps=1, times=1)
        end = min(first + max(loop.steps, 1), len(loops))
        for number in range(1, (loop.times or MAX_ROUNDS) + 1):
            round_number, raised = number if loops[first] else 0, 0
            for step in range(first, end):
                yield Turn(step, round_number, _jobconf(round_number, counters))
                counters = latest_counters()
                raised += counters.get(loop.counter_group or "", {}).get(loop.counter_name, 0)
            if loop.counter_group is not None and not raised:
                break
        if raised and not loop.times:
            raise LoopError(
                f"The loop at step {first + 1} had not ended after {MAX_ROUNDS} rounds. The last "
                f"of them still added {raised:,} to its counter, {loop.counter_name!r}."
            )
        first = end


def _jobconf(round_number: int, counters: Counters) -> dict[str, str]:
    jobconf = {ROUND: str(round_number)} if round_number else {}
    if counters:
        text = json.dumps(counters)
        fits = sum(map(len, counters.values())) <= MAX_COUNTERS and len(text) <= MAX_COUNTERS_TEXT
        jobconf[PREVIOUS_COUNTERS] = text if fits else "null"
    return jobconf
