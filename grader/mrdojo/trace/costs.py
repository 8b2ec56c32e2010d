"""Bar charts of what a run costs: each task, each round of a loop, and as the input grows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mrdojo.engine.messages import Outcome, Probes, Task
from mrdojo.engine.results import Run, StepRun
from mrdojo.judge.laws.runs import in_bytes

FIRST_ROUNDS, MOST_TASKS, MOST_COUNTERS = 3, 8, 2
# To count a task's memory, it is run again, some times slower and with all of its input held.
MOST_BYTES_TO_COUNT = 4_000_000
GROWTH = 4

RunAgain = Callable[[Task], Outcome]


class Bar(NamedTuple):
    text: str
    share: float  # of the longest that it is drawn beside


@dataclass
class Chart:
    title: str
    caption: str
    columns: list[str]  # the first is over the rows' names
    rows: dict[str, list[Bar]]


@dataclass
class TaskCost:
    stage: str  # such as "Step 1 map"
    name: str
    bytes_in: int
    seconds: float | None  # A script's processes are not measured.
    memory: int | None


def shown_steps(run: Run) -> list[StepRun]:
    """Of a long loop, only the first rounds and the last."""
    last_rounds = {step_run.number: step_run.round for step_run in run.steps}
    return [
        step_run
        for step_run in run.steps
        if step_run.round <= FIRST_ROUNDS or step_run.round == last_rounds[step_run.number]
    ]


class Meter:
    """Finds what tasks cost. Their memory is counted in one way for the whole of a trace."""

    def __init__(self, run: Run, run_again: RunAgain | None) -> None:
        sizes = [task.bytes_in for step_run in run.steps for task in step_run.given]
        self.run_again = run_again if max(sizes, default=0) <= MOST_BYTES_TO_COUNT else None

    def costs(self, step_run: StepRun) -> list[TaskCost]:
        """Of many tasks, only the slowest."""
        done = list(zip(step_run.given, step_run.tasks, strict=False))
        costs = []
        for is_map in True, False:
            tasks = [pair for pair in done if bool(pair[0].split) == is_map]
            slowest = sorted(tasks, key=lambda pair: -pair[1].cost.seconds)[:MOST_TASKS]
            slowest.sort(key=lambda pair: pair[0].number)
            costs += [self._cost(task, outcome) for task, outcome in slowest]
        return costs

    def _cost(self, task: Task, outcome: Outcome) -> TaskCost:
        kind = "map" if task.split else "reduce"
        stage, name = f"Step {task.step_number + 1} {kind}", f"{kind.title()} {task.number + 1}"
        if task.step.commands or task.step.filters:
            return TaskCost(stage, name, task.bytes_in, None, None)
        memory = outcome.cost.peak_memory or None
        if self.run_again and not outcome.failure:
            counted = self.run_again(replace(task, probes=Probes(memory=True), output_path=""))
            memory = None if counted.failure else max(counted.memory_held.values(), default=0)
        return TaskCost(stage, name, task.bytes_in, outcome.cost.seconds, memory)

    def chart(self, costs: list[TaskCost], task_count: int) -> Chart:
        columns = {"Input": _bars([cost.bytes_in for cost in costs], in_bytes)}
        caption = "Time and memory cannot be measured for scripts."
        if any(cost.seconds is not None for cost in costs):
            columns["Time"] = _bars([cost.seconds for cost in costs], _in_ms)
            caption = "Time is processor time, measured from outside the task."
        if any(cost.memory is not None for cost in costs):
            columns["Memory"] = _bars([cost.memory for cost in costs], in_bytes)
            if self.run_again:
                caption += " Memory is the most that the job's own code holds at once."
            else:
                caption += " Memory is the whole process's, with Python and the engine."
        title = "Each task" if len(costs) == task_count else "The slowest tasks"
        return _chart(title, caption, "Task", [cost.name for cost in costs], columns)


def growth_chart(smaller: Run, whole: Run, before: list[TaskCost], after: list[TaskCost]) -> Chart:
    """A run on a quarter of the input beside the run on all of it."""
    small, large = _totals(smaller, before), _totals(whole, after)
    names = [name for name in large if small.get(name)]
    growths = _bars([large[name] / small[name] for name in names], "× {:.1f}".format)
    rows = {}
    for name, growth in zip(names, growths, strict=True):
        worded = _in_ms if name.endswith("time") else in_bytes
        rows[name] = [*_bars([small[name], large[name]], worded), growth]
    caption = (
        "Look for a time that grows faster than the input, and for memory or a shuffle that "
        "outgrows what the answer needs. Of a stage's tasks, the costliest is shown."
    )
    return Chart("As the input grows", caption, ["", "A quarter", "All of it", "Growth"], rows)


def _totals(run: Run, costs: list[TaskCost]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    totals["Input"] = sum(split.piece.size for split in run.steps[0].splits)
    totals["Output"] = sum(piece.size for piece in run.output)
    totals["Shuffle"] = sum(step_run.figures()["shuffled bytes"] for step_run in run.steps)
    for cost in costs:
        for name, amount in ("time", cost.seconds), ("memory", cost.memory):
            totals[f"{cost.stage} {name}"] = max(totals[f"{cost.stage} {name}"], amount or 0)
    return totals


def round_charts(run: Run) -> list[Chart]:
    """For each loop, every round: also those that the rest of the trace leaves out."""
    loops: list[dict[int, list[StepRun]]] = []
    for step_run in run.steps:
        if step_run.round == 1 and step_run.step.loop:
            loops.append(defaultdict(list))
        if step_run.round:
            loops[-1][step_run.round].append(step_run)
    return [_round_chart(list(loop.values())) for loop in loops]


def _round_chart(rounds: list[list[StepRun]]) -> Chart:
    shuffled = [sum(step.figures()["shuffled bytes"] for step in steps) for steps in rounds]
    seconds = [sum(task.cost.seconds for step in steps for task in step.tasks) for steps in rounds]
    columns = {"Shuffle": _bars(shuffled, in_bytes), "Time": _bars(seconds, _in_ms)}
    counted = [sum(map(counters_of, steps), Counter[str]()) for steps in rounds]
    names = sorted({name for counters in counted for name in counters})
    for name in names[:MOST_COUNTERS]:
        columns[name] = _bars([counters[name] for counters in counted], "{:,}".format)
    steps = " and ".join(str(step.number + 1) for step in rounds[0])
    title = f"The rounds of step {steps}"
    caption = "Each round reads what the round before it wrote."
    if names:
        caption += " After the time come the job's own counters."
    return _chart(title, caption, "Round", [str(n + 1) for n in range(len(rounds))], columns)


def counters_of(step_run: StepRun) -> Counter[str]:
    counters = Counter[str]()
    for group, amounts in sorted(step_run.counters().items()):
        for name, amount in sorted(amounts.items()):
            counters[f"{group}: {name}"] = amount
    return counters


def _chart(
    title: str, caption: str, heading: str, names: list[str], columns: dict[str, list[Bar]]
) -> Chart:
    rows = {name: [bars[place] for bars in columns.values()] for place, name in enumerate(names)}
    return Chart(title, caption, [heading, *columns], rows)


def _bars(amounts: Sequence[float | None], worded: Callable[[float], str]) -> list[Bar]:
    most = max((abs(amount or 0) for amount in amounts), default=0) or 1
    return [
        Bar("not measured", 0) if amount is None else Bar(worded(amount), abs(amount) / most)
        for amount in amounts
    ]


def _in_ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"
