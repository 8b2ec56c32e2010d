"""With more input on more machines, the busiest task has about as much to do as before."""

from dataclasses import dataclass

from mrdojo.catalog.cases import Case
from mrdojo.engine.results import Run
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.findings import Figure
from mrdojo.judge.laws.runs import Runs, Verdict, in_bytes, place_of, sizes_of, verdict_on
from mrdojo.judge.laws.shuffle_size import StepShuffle

MACHINES = 16
CLUSTER = Schedule(splits=MACHINES, reducers=MACHINES)
MOST_GROWTH = 3
# A load this small is no burden to any machine.
LEAST_BYTES = 500
MAX_KEY_SHOWN = 60


@dataclass
class Load:
    bytes: float
    place: str
    cause: str


def spread(runs: Runs, small: Case, large: Case, step_by_step: bool = False) -> Verdict:
    """`large` has MACHINES times the lines of `small`, and as many more keys.

    A step's load is set against the small run's largest shuffle or, `step_by_step`, against its
    own. Then one heavy step cannot hide a lighter one that does all its work in one task.
    """
    on_one_machine, on_the_cluster = runs.right(small).run, runs.right(large, CLUSTER).run
    loads = [(number, _least_load(step)) for number, step in _shuffles(on_the_cluster)]

    def most_grown(*small_runs: Run) -> tuple[int, Load]:
        earlier = [pair for run in small_runs for pair in _shuffles(run)]
        compared = []
        for number, load in loads:
            sizes = [step.bytes for n, step in earlier if n == number or not step_by_step]
            compared.append((max([LEAST_BYTES, *sizes]), load))
        return max(compared, key=lambda pair: pair[1].bytes / pair[0])

    before, load = most_grown(on_one_machine)
    if load.bytes > MOST_GROWTH * before:
        # A little from each machine, such as its own best few, does not grow with the input.
        before, load = most_grown(on_one_machine, runs.right(small, CLUSTER).run)
    first_step = on_the_cluster.steps[0]
    if first_step.step.reads_whole_files:
        before = max(map(len, small.files.values()))
        load = Load(
            max(map(len, large.files.values())), place_of(first_step.given[0]), "whole-file"
        )

    growth = load.bytes / before
    sentence = (
        f"With {MACHINES} times the input and the machines, the busiest task gets {growth:.1f} "
        f"times as much. The limit is {MOST_GROWTH}."
    )
    figure = Figure("times the load", growth, MOST_GROWTH, sentence=sentence)
    rows = [
        sizes_of(small, large),
        ("Machines", f"1, then {MACHINES}"),
        ("Busiest task", f"{in_bytes(before)}, then {in_bytes(load.bytes)}"),
        ("Where", load.place),
    ]
    return verdict_on(figure, load.cause, rows)


def _shuffles(run: Run) -> list[tuple[int, StepShuffle]]:
    """Each with its step's number, which is the same in every round."""
    return [(step_run.number, StepShuffle(step_run)) for step_run in run.steps]


def _least_load(step: StepShuffle) -> Load:
    """What some reducer must get, however well the keys are dealt out. Luck plays no part in it."""
    if not (step.reduce_task and step.bytes):
        return Load(0, "", "")
    place, reducers = place_of(step.reduce_task), step.reduce_task.reducers
    [(key, size)] = step.bytes_by_key.most_common(1)
    if size < step.bytes / reducers and step.reduce_task.step.pinned_reducers:
        return Load(step.bytes / reducers, f"{place}; the job asks for {reducers}", "few-reducers")
    heaviest = f"{place}; the key {key[:MAX_KEY_SHOWN]} has {size / step.bytes:.0%} of the shuffle"
    return Load(max(size, step.bytes / reducers), heaviest, "one-key")
