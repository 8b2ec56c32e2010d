"""A run in figures: what passes along each edge of each step, and what each reducer gets."""

from collections import Counter
from dataclasses import dataclass, field

from mrdojo.engine.messages import Block, Step
from mrdojo.engine.results import StepRun
from mrdojo.engine.shuffle import blocks, keyfields
from mrdojo.engine.shuffle.codec import readable
from mrdojo.trace.costs import Chart, counters_of


@dataclass
class Edge:
    name: str
    records: int
    bytes: int


@dataclass
class Stop:
    """A stage, and what leaves it."""

    name: str
    tasks: int
    out: Edge


@dataclass
class Load:
    """One reducer's input. Its heaviest key is the one with the most bytes."""

    records: int = 0
    bytes: int = 0
    keys: int = 0
    heaviest_key: str = ""
    heaviest_bytes: int = 0
    most_values: int = 0


@dataclass
class StepFlow:
    title: str
    input: Edge
    stops: list[Stop]
    loads: list[Load] = field(default_factory=list)
    counters: dict[str, int] = field(default_factory=dict)
    reads: str = ""  # a sentence, if its input is another step's output
    tasks: Chart | None = None

    @property
    def edges(self) -> list[Edge]:
        return [self.input, *(stop.out for stop in self.stops)]

    @property
    def shuffled_bytes(self) -> int:
        return sum(load.bytes for load in self.loads)

    @property
    def most_bytes(self) -> int:
        """The busiest reducer's."""
        return max((load.bytes for load in self.loads), default=0)

    def percent(self, size: int) -> float:
        """So many bytes as a share of the step's shuffle."""
        return 100 * size / (self.shuffled_bytes or 1)


def widest_edge(flow: list[StepFlow]) -> int:
    """The bytes that all edges are drawn in proportion to."""
    return max([1, *(edge.bytes for step in flow for edge in step.edges)])


def step_flow(run: StepRun) -> StepFlow:
    step, figures = run.step, run.figures()

    def edge(name: str) -> Edge:
        return Edge(name, figures[f"{name} records"], figures[f"{name} bytes"])

    figures["input bytes"] = sum(split.piece.size for split in run.splits)
    figures["mapped bytes"] = sum(task.bytes_mapped for task in run.maps)
    sent = edge("shuffled" if step.has_reducer else "output")
    stops = [Stop("Map", len(run.maps), edge("mapped") if step.has_combiner else sent)]
    if step.has_combiner:
        stops.append(Stop("Combine", len(run.maps), sent))
    if step.has_reducer:
        stops.append(Stop("Reduce", len(run.reduces), edge("output")))
    every_block = [block for task in run.maps for block in task.blocks]
    loads = [
        _load(step, [block for block in every_block if block.partition == number])
        for number in range(len(run.reduces))
    ]
    return StepFlow(run.title, edge("input"), stops, loads, counters_of(run))


def _load(step: Step, share: list[Block]) -> Load:
    deciding_part = keyfields.partition_text(step.keys) or str
    sizes, values = Counter[str](), Counter[str]()
    for batch in map(blocks.from_block, share):
        for key, payload in zip(batch.keys, batch.payloads, strict=True):
            part = deciding_part(key)
            sizes[part] += blocks.group_size(step, key, payload)
            values[part] += payload.count("\n") + 1
    if not sizes:
        return Load()
    [(key, size)] = sizes.most_common(1)
    return Load(
        values.total(), sizes.total(), len(sizes), readable(key), size, max(values.values())
    )
