"""Lays out a run's events and shuffle blocks as the phases of each step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from mrdojo.engine.messages import Event, Outcome, Split, Stage, Step
from mrdojo.engine.results import Run, StepRun, explain
from mrdojo.engine.shuffle import blocks
from mrdojo.engine.shuffle.codec import readable_fields
from mrdojo.engine.shuffle.grouping import grouping_for
from mrdojo.explore.trace.board import Box, Key, Kind, Lineage, Phase, Row
from mrdojo.job.files import line_starts, raw_lines

MAX_PRINTED = 600
FIRST_ROUNDS = 3
NOT_RUN = "not run"

HEADINGS: dict[Kind, tuple[str, str]] = {
    "splits": ("Splits", "The input is cut between lines. Each map task sees only its own split."),
    "map": ("Map", "The mapper is called once for each line, and yields keys with values."),
    "combine": ("Combine", "The combiner shrinks one task's output before it crosses the network."),
    "partition": ("Partition", "The shuffle: a hash of each key picks its reducer."),
    "group": ("Sort and group", "Each reducer sorts its keys, and gathers the values of each."),
    "reduce": ("Reduce", "The reducer is called once for each key, with all of its values."),
}
FOR_COMMANDS: dict[Kind, tuple[Stage, str]] = {
    "map": ("mapper", "The mapper reads its split, and prints lines. A key ends at the first tab."),
    "reduce": (
        "reducer",
        "The reducer reads those records as lines, and sees where a key changes.",
    ),
}


@dataclass
class Call:
    """One call of a job's function. Without `given`, it is the task's _init or _final."""

    name: str
    given: Event | None = None
    yielded: list[Event] = field(default_factory=list)


def passes(step: Step, task: Outcome, stage: Stage) -> list[list[Call]]:
    """The calls of each pass that a task made with one stage."""
    found: list[list[Call]] = []
    for event in (event for event in task.events if event.stage == stage):
        if event.kind == "start":
            found.append([Call(f"{stage}_init")])
        elif event.kind == "in":
            found[-1].append(Call(stage, event))
        elif event.kind == "end":
            found[-1].append(Call(f"{stage}_final"))
        else:
            found[-1][-1].yielded.append(event)
    return list(map(_of_a_command, found)) if stage in step.commands | step.filters else found


def _of_a_command(calls: list[Call]) -> list[Call]:
    """A command makes no calls. What it prints is shown with the input that had the same key."""
    by_key = {call.given.key: call for call in calls if call.given and call.name != "mapper"}
    last = replace(calls[-1], name="", yielded=[])
    for event in calls[-1].yielded:
        by_key.get(event.key, last).yielded.append(event)
    return [*calls[:-1], last]


def combiner_passes(step: Step, task: Outcome) -> list[list[Call]]:
    """The combiner is started for each reducer's share. Starts on other keys make one pass."""
    found: list[list[Call]] = []
    for calls in passes(step, task, "combiner"):
        same_pass = next((seen for seen in found if _keys(seen).isdisjoint(_keys(calls))), None)
        if same_pass:
            same_pass += calls
        else:
            found.append(calls)
    return found


def _keys(calls: list[Call]) -> set[str]:
    return {call.given.key for call in calls if call.given}


def only_pass(step: Step, task: Outcome, stage: Stage) -> list[Call]:
    return next(iter(passes(step, task, stage)), [])


def shown_steps(run: Run) -> list[StepRun]:
    """Of a long loop, only the first rounds and the last."""
    last_rounds = {step_run.number: step_run.round for step_run in run.steps}
    return [
        step_run
        for step_run in run.steps
        if step_run.round <= FIRST_ROUNDS or step_run.round == last_rounds[step_run.number]
    ]


def phases_of(run: Run, lineage: Lineage) -> list[Phase]:
    """Every phase up to the end, or up to the one in which the job crashed."""
    has_docnos = bool(run.start_up.plan and run.start_up.plan.wants_docnos)
    phases: list[Phase] = []
    output: list[Row] = []
    shown = {id(step_run) for step_run in shown_steps(run)}
    for number, step_run in enumerate(run.steps):
        if id(step_run) not in shown:
            output = []
            continue
        layout = _StepLayout(number, step_run, lineage)
        for phase in layout.phases(output, has_docnos):
            phases.append(phase)
            if phase.went_wrong:
                return phases
        output = layout.output
    return phases


class _StepLayout:
    def __init__(self, number: int, step_run: StepRun, lineage: Lineage) -> None:
        self.number, self.run, self.step, self.lineage = number, step_run, step_run.step, lineage
        self.output: list[Row] = []

    def phases(self, earlier: list[Row], has_docnos: bool) -> Iterator[Phase]:
        step, run = self.step, self.run
        splits = self._splits(earlier, has_docnos)
        yield self._phase("splits", splits)
        mapped = [self._map(n, task, splits[n].rows) for n, task in enumerate(run.maps)]
        mapped += [Box(f"Map task {n + 1}", [], NOT_RUN) for n in range(len(mapped), len(splits))]
        caption = "" if step.has_mapper else "This step has no mapper, so records pass unchanged."
        yield (last := self._phase("map", mapped, caption))
        if step.has_combiner:
            boxes = [box for n, task in enumerate(run.maps) for box in self._combine(n, task)]
            yield self._phase("combine", boxes)
        if step.has_reducer:
            yield self._phase("partition", self._partitions())
            groups = [self._groups(n, task) for n, task in enumerate(run.reduces)]
            yield self._phase("group", groups)
            boxes = [self._reduce(n, task, groups[n].rows) for n, task in enumerate(run.reduces)]
            yield (last := self._phase("reduce", boxes))
        self.output = [row for row in last.rows if row.mark != "nothing"]
        if step.has_combiner and not step.has_reducer:
            written = b"".join(task.output.read() for task in run.maps)
            self.output = [self._keyed(*readable_fields(line)) for line in _lines(written)]

    def _phase(self, kind: Kind, boxes: list[Box], caption: str = "") -> Phase:
        title, usual_caption = HEADINGS[kind]
        if kind in FOR_COMMANDS and FOR_COMMANDS[kind][0] in self.step.commands:
            usual_caption = FOR_COMMANDS[kind][1]
        return Phase(self.number, kind, title, caption or usual_caption, boxes, self.run.title)

    def _keyed(self, key: str, value: str, note: str = "") -> Row:
        own = Key(self.number, key)
        return Row(key, value, own, own, note)

    def _splits(self, earlier: list[Row], has_docnos: bool) -> list[Box]:
        if not self.number:
            return [
                Box(f"Split {n}: {PurePath(split.name).name}", _input_rows(split, has_docnos))
                for n, split in enumerate(self.run.splits, 1)
            ]
        parts = [_lines(split.piece.read()) for split in self.run.splits]
        # A record with a newline in it has become several, which no event describes.
        if len(earlier) != sum(map(len, parts)):
            earlier = [Row(*readable_fields(line)) for lines in parts for line in lines]
        rows = (replace(row, note="") for row in earlier)
        return [Box(f"Split {n}", [next(rows) for _ in lines]) for n, lines in enumerate(parts, 1)]

    def _map(self, number: int, task: Outcome, inputs: list[Row]) -> Box:
        box = Box(f"Map task {number + 1}", printed=_printed(task))
        if not self.step.has_mapper:
            for row in inputs:
                box.rows.append(self._keyed(row.key, row.value))
                self.lineage.link(row.node, box.rows[-1].node)
        calls = only_pass(self.step, task, "mapper")
        for call, sources in _with_sources(calls, inputs, self.step.reads_whole_files):
            note = "" if call.given or self.step.reads_whole_files else call.name
            for event in call.yielded:
                box.rows.append(self._keyed(event.key, event.value, note))
                for source in sources:
                    self.lineage.link(source.node, box.rows[-1].node)
        if task.failure and task.failure.stage != "combiner":
            _note_crash(box, task, calls, inputs)
        return box

    def _combine(self, number: int, task: Outcome) -> list[Box]:
        title, every_pass = f"Map task {number + 1}", combiner_passes(self.step, task)
        boxes = []
        for turn, calls in enumerate(every_pass, 1):
            boxes.append(box := Box(title + f", pass {turn}" * (len(every_pass) > 1)))
            for call in calls:
                note = f"from {call.given.value}" if call.given else call.name
                rows = [self._keyed(event.key, event.value, note) for event in call.yielded]
                if call.given:
                    nothing = replace(self._keyed(call.given.key, "nothing", note), mark="nothing")
                    rows = rows or [nothing]
                    for row in rows:
                        self.lineage.link(nothing.node, row.node)
                box.rows += rows
        boxes = boxes or [Box(title, when_empty="the combiner did not run")]
        if task.failure:
            boxes[-1].error = explain(task.failure)
            if every_pass and every_pass[-1][-1].given:
                boxes[-1].rows[-1].mark = "crashed"
        return boxes

    def _partitions(self) -> list[Box]:
        every_block = [(n, b) for n, task in enumerate(self.run.maps, 1) for b in task.blocks]
        count = max([len(self.run.reduces), *(block.partition + 1 for _, block in every_block)])
        boxes = [Box(f"To reducer {n + 1}") for n in range(count)]
        known = {event.key for task in self.run.tasks for event in task.events}
        for sender, block in every_block:
            for line in grouping_for(self.step).lines(blocks.from_block(block)):
                row = self._keyed(*readable_fields(line), note=f"map {sender}")
                if row.key not in known:
                    row.own_key = None  # Under a protocol such as pickle, only the job can read it.
                boxes[block.partition].rows.append(row)
        return boxes

    def _groups(self, number: int, task: Outcome) -> Box:
        given = (call.given for call in only_pass(self.step, task, "reducer") if call.given)
        return Box(f"Reducer {number + 1}", [self._keyed(e.key, e.value) for e in given], "no keys")

    def _reduce(self, number: int, task: Outcome, groups: list[Row]) -> Box:
        box = Box(f"Reducer {number + 1}", printed=_printed(task))
        calls = only_pass(self.step, task, "reducer")
        for call, sources in _with_sources(calls, groups):
            own, note = (sources[0].own_key, "") if call.given else (None, call.name)
            rows = [Row(e.key, e.value, own_key=own, note=note) for e in call.yielded]
            if call.given and not rows and not (task.failure and call is calls[-1]):
                rows = [Row(call.given.key, "nothing", own_key=own, mark="nothing")]
            if not (groups or task.records_out):
                dropped = "dropped, because this reducer had no input"
                rows = [replace(row, note=dropped, mark="nothing") for row in rows]
            for row in rows:
                for source in sources:
                    self.lineage.link(source.node, row.node)
            box.rows += rows
        _note_crash(box, task, calls, groups)
        return box


def _with_sources(
    calls: list[Call], inputs: list[Row], reads_all: bool = False
) -> Iterator[tuple[Call, list[Row]]]:
    """Each call with the rows that it may have drawn on. A _final has seen them all."""
    for number, call in enumerate(calls):
        if call.given:
            yield call, inputs[number - 1 : number]
        else:
            yield call, inputs if number or reads_all else []


def _note_crash(box: Box, task: Outcome, calls: list[Call], inputs: list[Row]) -> None:
    if task.failure:
        box.error = explain(task.failure)
        if calls and calls[-1].given and len(calls) - 2 < len(inputs):
            inputs[len(calls) - 2].mark = "crashed"


def _input_rows(split: Split, has_docnos: bool) -> list[Row]:
    data = split.piece.read()
    lines = zip(line_starts(data, split.docno), raw_lines(data, split.position), strict=False)
    return [
        Row(str(docno) if has_docnos else "", line.decode(errors="backslashreplace"))
        for docno, line in lines
    ]


def _lines(data: bytes) -> list[str]:
    return data.decode("latin-1").split("\n")[:-1]


def _printed(task: Outcome) -> str:
    return Run(start_up=task).printed(MAX_PRINTED)
