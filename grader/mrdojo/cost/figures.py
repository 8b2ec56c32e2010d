"""What one run has cost, for each step's mappers and for its reducers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from mrdojo.engine.messages import Outcome, Step, Task
from mrdojo.engine.results import Run, StepRun
from mrdojo.judge.laws.runs import in_bytes, stage_of


@dataclass
class Phase:
    """The map tasks or the reduce tasks of one step. A repeated step's rounds are added up."""

    number: int
    step: Step
    stage: str  # mapper or reducer
    rounds: int = 0
    tasks: int = 0
    bytes_in: int = 0
    busiest_bytes: float = 0  # the part of bytes_in that went to each round's busiest task
    mapped_records: int | None = None  # that the job's mappers yielded, before any combiner
    shuffled_records: int = 0
    shuffled_bytes: int = 0
    written_bytes: int = 0  # for the next step to read
    bytes_out: int = 0
    cpu_seconds: float = 0
    memory_bytes: int | None = None  # the most that the job itself held in its largest task
    kept_bytes: int = 0  # the part of that which it held from one record to the next

    @property
    def key(self) -> tuple[int, str]:
        return self.number, self.stage

    @property
    def place(self) -> str:
        if stage := self.step.stage:
            return stage.name if self.stage == "mapper" else stage.receiver
        method = self.step.methods.get(self.stage, self.stage)
        named = "" if method == self.stage else f" ({method})"
        return f"the {self.stage}s of step {self.number + 1}{named}"


@dataclass
class Cost:
    phases: list[Phase]
    order: list[int]  # each step's number as it ran, so a repeated one comes once for each round
    splits: int  # of the input

    def phase(self, key: tuple[int, str]) -> Phase | None:
        return next((phase for phase in self.phases if phase.key == key), None)


def cost_of(run: Run) -> Cost:
    """All but the memory, which takes more runs."""
    phases: dict[tuple[int, str], Phase] = {}

    def add(step_run: StepRun, stage: str, outcomes: list[Outcome], bytes_in: int) -> Phase:
        new = Phase(step_run.number, step_run.step, stage)
        phase = phases.setdefault(new.key, new)
        sizes = [outcome.cost.bytes_in for outcome in outcomes]
        phase.rounds += 1
        phase.tasks += len(outcomes)
        phase.bytes_in += bytes_in
        phase.busiest_bytes += bytes_in * max(sizes, default=0) / max(sum(sizes), 1)
        phase.bytes_out += sum(outcome.bytes_out for outcome in outcomes)
        phase.cpu_seconds += sum(outcome.cost.seconds for outcome in outcomes)
        return phase

    for step_run in run.steps:
        figures = step_run.figures()
        bytes_in = sum(split.piece.size for split in step_run.splits)
        last = mappers = add(step_run, "mapper", step_run.maps, bytes_in)
        if step_run.step.has_mapper and not step_run.step.stage:  # Spark merges as it goes.
            mappers.mapped_records = (mappers.mapped_records or 0) + figures["mapped records"]
        mappers.shuffled_records += figures["shuffled records"]
        mappers.shuffled_bytes += figures["shuffled bytes"]
        if step_run.step.has_reducer:
            # What a stage shuffles is the input of a later stage, and is counted there.
            is_passed_on = step_run.step.stage and not step_run.step.stage.sends_to_the_driver
            received = 0 if is_passed_on else figures["shuffled bytes"]
            last = add(step_run, "reducer", step_run.reduces, received)
        if step_run is not run.steps[-1]:
            last.written_bytes += figures["output bytes"]
    order = [step_run.number for step_run in run.steps]
    return Cost(list(phases.values()), order, len(run.steps[0].maps))


def add_memory(cost: Cost, run: Run, metered: Callable[[Task], Outcome]) -> None:
    """Run the largest task of each phase again, and count what the job holds in it."""
    tasks = [task for step_run in run.steps for task in step_run.given]
    largest = {
        (task.step_number, stage_of(task)): task
        for task in sorted(tasks, key=attrgetter("bytes_in"))
    }
    for phase in cost.phases:
        if phase.stage == "mapper" and not phase.step.has_mapper:
            continue
        # A command is a process of its own, whose memory Python cannot count.
        is_a_command = phase.stage in phase.step.commands.keys() - phase.step.methods.keys()
        if phase.key in largest and not is_a_command:
            outcome = metered(largest[phase.key])
            phase.memory_bytes = max(outcome.memory_held.values(), default=None)
            is_one_call = phase.stage == "mapper" and phase.step.reads_whole_files
            phase.kept_bytes = phase.memory_bytes or 0 if is_one_call else outcome.memory_kept


def in_seconds(seconds: float) -> str:
    """A length of time, to about two digits."""
    for length, unit in (365 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "minutes"):
        if seconds >= 2 * length:
            amount = float(f"{seconds / length:.2g}")
            return f"{amount:,.0f} {unit}" if amount >= 10 else f"{amount:g} {unit}"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"


@dataclass(frozen=True)
class Measure:
    """One figure by which jobs are compared. Less is always better."""

    name: str  # in JSON
    label: str
    in_words: Callable[[float], str]
    of_phase: Callable[[Phase], float | None]
    of_all: Callable[[Iterable[float]], float] = sum
    least: float = 0  # Below this, a difference means nothing.
    least_gap: float = 1.2  # So many times another job's figure counts as a gap.
    is_a_share: bool = False  # of the bytes that all phases read

    def of(self, cost: Cost) -> float | None:
        """None if it was not measured."""
        known = [value for value in map(self.of_phase, cost.phases) if value is not None]
        if not known:
            return None
        if self.is_a_share:
            return self.of_all(known) / max(sum(phase.bytes_in for phase in cost.phases), 1)
        return self.of_all(known)

    def largest_part(self, cost: Cost) -> Phase:
        return max(cost.phases, key=lambda phase: self.of_phase(phase) or 0)


def _rounds(phase: Phase) -> int:
    return phase.rounds if phase.stage == "mapper" and phase.step.counts_as_a_step else 0


_in_digits = "{:,.0f}".format
STEPS = Measure("steps", "Steps", _in_digits, _rounds)
MAPPED_RECORDS = Measure(
    "mapped_records",
    "Records mapped",
    _in_digits,
    attrgetter("mapped_records"),
    least=20,
    least_gap=2,
)
SHUFFLED_RECORDS = Measure(
    "shuffled_records", "Records shuffled", _in_digits, attrgetter("shuffled_records"), least=20
)
SHUFFLED_BYTES = Measure(
    "shuffled_bytes", "Bytes shuffled", in_bytes, attrgetter("shuffled_bytes"), least=200
)
WRITTEN_BYTES = Measure(
    "written_bytes", "Written between steps", in_bytes, attrgetter("written_bytes"), least=2000
)
BUSIEST_SHARE = Measure(
    "busiest_share",
    "Busiest task's share",
    "{:.0%}".format,
    attrgetter("busiest_bytes"),
    is_a_share=True,
)
MEMORY = Measure(
    "memory_bytes", "Memory", in_bytes, attrgetter("memory_bytes"), max, least=50_000, least_gap=2
)
# Two runs of one job can differ by a quarter in time.
CPU_SECONDS = Measure(
    "cpu_seconds", "Processor time", in_seconds, attrgetter("cpu_seconds"), least=0.05, least_gap=2
)
MEASURES = (
    STEPS,
    MAPPED_RECORDS,
    SHUFFLED_RECORDS,
    SHUFFLED_BYTES,
    WRITTEN_BYTES,
    BUSIEST_SHARE,
    MEMORY,
    CPU_SECONDS,
)


@dataclass
class Gap:
    measure: Measure
    own: float
    other: float
    place: str  # where the largest part of it arises
    hardship: str = ""  # what was hard about the input, if that was not the real data

    @property
    def times(self) -> float:
        return self.own / max(self.other, self.measure.least)


def largest_gap(cost: Cost, other: Cost, hardship: str = "") -> Gap | None:
    """The figure in which a job is furthest behind another, if it is clearly behind in any."""
    gaps = []
    for measure in MEASURES:
        own_figure, other_figure = measure.of(cost), measure.of(other)
        # A job of one step writes nothing between steps. The gap is then in the steps.
        if own_figure and other_figure:
            place = measure.largest_part(cost).place
            gaps.append(Gap(measure, own_figure, other_figure, place, hardship))
    clear = [gap for gap in gaps if gap.times >= gap.measure.least_gap]
    return max(clear, key=lambda gap: gap.times, default=None)
