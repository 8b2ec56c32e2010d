"""A task's memory, and the shuffle, may grow with the answer but not with the rest of the input.

A buffer or a set of buckets grows too until it is full. So a figure that grows is measured again on
ever larger inputs, and the job fails only if it never levels off.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Probes, Task
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.findings import Figure
from mrdojo.judge.judge import JudgedRun
from mrdojo.judge.laws.runs import (
    Runs,
    Verdict,
    WentWrong,
    in_bytes,
    place_of,
    sizes_of,
    stage_of,
    verdict_on,
)
from mrdojo.judge.laws.shuffle_size import Shuffle

# What a challenge is asked for: inputs of about this many short lines.
SIZES = (250, 1000, 4000, 16_000, 64_000)
# Counts get longer as they go up, and a buffer is emptied now and then.
BYTES_FOR_EACH_LINE = 2

CaseOfSize = Callable[[int], Case]


@dataclass
class Reading:
    bytes: int
    most_in_its_task: int  # in any of the task's methods
    place: str
    cause: str


@dataclass(frozen=True)
class Quantity:
    name: str
    bytes_for_each_of_the_answer: int
    noise: int
    surely_too_much: int  # no buffer is this large, so there is no need to measure further


MEMORY = Quantity("memory", 60, 3000, 16_000_000)
SHUFFLE = Quantity("shuffle", 40, 0, 400_000)


def memory(
    runs: Runs,
    case_of: CaseOfSize,
    cause: str,
    answer_may_be_held: bool,
    reducers_only: bool,
    sizes: tuple[int, ...] = SIZES,
) -> Verdict:
    def readings(judged: JudgedRun) -> dict[object, Reading]:
        found: dict[object, Reading] = {}
        for task in largest_tasks(judged, reducers_only):
            metered = replace(task, probes=Probes(memory=True))
            outcome = runs.judge.job.run_again(judged.case.inputs(), metered)
            if outcome.failure:
                raise WentWrong(replace(judged, run=replace(judged.run, failure=outcome.failure)))
            most = max(outcome.memory_held.values(), default=0)
            for part, held in outcome.memory_held.items():
                found[task.step_number, part] = Reading(held, most, place_of(task, part), cause)
        return found

    quantity = MEMORY if answer_may_be_held else replace(MEMORY, bytes_for_each_of_the_answer=0)
    return _levels_off(quantity, lambda size: runs.right(case_of(size)), readings, sizes)


def shuffle(runs: Runs, case_of: CaseOfSize, cause: str) -> Verdict:
    def run(size: int) -> JudgedRun:
        # Only a new process makes sure that no data goes round the shuffle.
        return runs.right(case_of(size), Schedule(fresh_reducers=size > SIZES[0]))

    def readings(judged: JudgedRun) -> dict[object, Reading]:
        sent = Shuffle(judged.run)
        heaviest = max(sent.steps, key=lambda step: step.bytes)
        place = place_of(heaviest.map_task) if heaviest.map_task else ""
        named = "heavy-records" if sent.is_heavy else cause
        return {"all": Reading(sent.bytes, sent.bytes, place, named)}

    return _levels_off(SHUFFLE, run, readings)


def largest_tasks(judged: JudgedRun, reducers_only: bool) -> list[Task]:
    """For each mapper and reducer of the job, the task in which it had the most input."""
    tasks = [task for step_run in judged.run.steps for task in step_run.given]
    largest = {}
    for task in sorted(tasks, key=lambda task: task.bytes_in):
        if task.step.has_mapper or not task.split:
            largest[task.step_number, stage_of(task)] = task
    chosen = [largest[key] for key in sorted(largest)]
    reducers = [task for task in chosen if not task.split]
    return reducers if reducers_only and reducers else chosen


def _levels_off(
    quantity: Quantity,
    run: Callable[[int], JudgedRun],
    readings: Callable[[JudgedRun], dict[object, Reading]],
    sizes: tuple[int, ...] = SIZES,
) -> Verdict:
    small = run(sizes[0])
    before = readings(small)
    for smaller_size, size in zip(sizes, sizes[1:], strict=False):
        large = run(size)
        after = readings(large)
        answer_growth = max(0, large.answer.size - small.answer.size)
        allowed = quantity.noise + BYTES_FOR_EACH_LINE * (size - smaller_size)
        allowed += quantity.bytes_for_each_of_the_answer * answer_growth
        # Any method's growth is a reason to look further. But a buffer may happen to be fuller at
        # the end of one input than of another, so only a new high for the task counts against it.
        is_last = size == sizes[-1]
        earlier = {
            key: was.most_in_its_task if is_last else was.bytes for key, was in before.items()
        }
        growth = {key: after[key].bytes - earlier[key] for key in after if key in earlier}
        # What one method has gathered is still there in the next, so the first is the one to name.
        too_much = [key for key in growth if growth[key] > allowed]
        key = too_much[0] if too_much else max(growth, key=growth.__getitem__)
        if not too_much or growth[key] - allowed > quantity.surely_too_much or is_last:
            break
        small, before = large, after

    sentence = (
        f"With 4 times the input, the {quantity.name} grows by {in_bytes(max(0, growth[key]))}. "
        f"The limit is {in_bytes(allowed)}."
    )
    figure = Figure(f"bytes more of {quantity.name}", growth[key], allowed, sentence=sentence)
    rows = [
        sizes_of(small.case, large.case),
        ("Answer", f"{in_bytes(small.answer.size)}, then {in_bytes(large.answer.size)}"),
        (
            quantity.name.capitalize(),
            f"{in_bytes(earlier[key])}, then {in_bytes(after[key].bytes)}",
        ),
        ("Where", after[key].place),
    ]
    return verdict_on(figure, after[key].cause, rows)
