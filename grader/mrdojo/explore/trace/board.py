"""What a record-by-record trace consists of: phases, of boxes, of rows."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["splits", "map", "combine", "partition", "group", "reduce", "answer"]


class Key(NamedTuple):
    """A key of one step's shuffle, which the reader can follow."""

    step: int
    text: str


@dataclass
class Row:
    key: str
    value: str
    node: Hashable = field(default_factory=object)  # its place in the lineage
    own_key: Key | None = None
    note: str = ""
    expected: str = ""
    mark: Literal["", "nothing", "crashed", "wrong"] = ""
    followed_by: list[int] = field(default_factory=list)  # the numbers of the keys that light it


@dataclass
class Box:
    """One task's share of a phase."""

    title: str
    rows: list[Row] = field(default_factory=list)
    when_empty: str = "nothing"
    printed: str = ""
    error: str = ""
    columns: tuple[str, str] = ("", "")  # in the answer: the headings over `expected` and `value`


@dataclass
class Phase:
    step: int
    kind: Kind
    title: str
    caption: str
    boxes: list[Box]
    step_title: str = ""

    @property
    def rows(self) -> list[Row]:
        return [row for box in self.boxes for row in box.rows]

    @property
    def went_wrong(self) -> bool:
        return any(box.error for box in self.boxes) or any(r.mark == "wrong" for r in self.rows)


class Lineage:
    """Which records gave rise to which."""

    def __init__(self) -> None:
        self._children: dict[Hashable, set[Hashable]] = defaultdict(set)
        self._parents: dict[Hashable, set[Hashable]] = defaultdict(set)

    def link(self, parent: Hashable, child: Hashable) -> None:
        self._children[parent].add(child)
        self._parents[child].add(parent)

    def kin(self, node: Hashable) -> set[Hashable]:
        """A node, all that led to it, and all that it led to."""
        return {*_reachable(node, self._parents), *_reachable(node, self._children)}


def _reachable(start: Hashable, edges: dict[Hashable, set[Hashable]]) -> Iterator[Hashable]:
    seen, waiting = {start}, [start]
    while waiting:
        yield (node := waiting.pop())
        waiting += edges[node] - seen
        seen |= edges[node]


@dataclass
class Board:
    phases: list[Phase]
    keys: dict[Key, int]  # each with its number

    @classmethod
    def of(cls, phases: list[Phase], lineage: Lineage) -> "Board":
        rows = [row for phase in phases for row in phase.rows]
        keys = sorted({row.own_key for row in rows if row.own_key})
        numbers: dict[Hashable, list[int]] = defaultdict(list)
        for number, key in enumerate(keys):
            for node in lineage.kin(key):
                numbers[node].append(number)
        for row in rows:
            row.followed_by = numbers[row.node]
        return cls(phases, {key: number for number, key in enumerate(keys)})

    def step_title(self, step: int) -> str:
        return next(phase.step_title for phase in self.phases if phase.step == step)

    @property
    def has_several_steps(self) -> bool:
        return self.phases[-1].step > 0

    @property
    def suspect(self) -> int | None:
        """The number of a key behind the first thing that went wrong."""
        rows = (row for phase in self.phases for row in phase.rows)
        faulty = (row for row in rows if row.mark in ("crashed", "wrong") and row.followed_by)
        return next((row.followed_by[-1] for row in faulty), None)
