"""What a record-by-record trace consists of: phases, of boxes, of rows."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["splits", "map", "combine", "partition", "group", "reduce", "output", "answer"]


class Key(NamedTuple):
    """A key of one step's shuffle, which the reader can follow."""

    step: int  # from 0, and the same in every round
    text: str


@dataclass(eq=False)
class Row:
    """One record in one place. Two rows that look alike are still two rows."""

    key: str
    value: str
    sources: list["Row"] = field(default_factory=list, repr=False)  # what it was made from
    own_key: Key | None = None
    note: str = ""
    expected: str = ""
    mark: Literal["", "nothing", "crashed", "differs"] = ""


@dataclass
class Box:
    """One task's share of a phase."""

    title: str
    rows: list[Row] = field(default_factory=list)
    when_empty: str = "nothing"
    printed: str = ""
    error: str = ""
    columns: tuple[str, ...] = ()  # the headings, where the rows are not plain keys and values


@dataclass(eq=False)
class Phase:
    turn: int  # which of the run's steps, where each round counts anew
    step_title: str  # empty if there is no need to name the step
    kind: Kind
    title: str
    caption: str
    boxes: list[Box]
    # Whether each row comes from one call on one input, and no record is held for a later call.
    is_call_by_call: bool = False

    @property
    def rows(self) -> list[Row]:
        return [row for box in self.boxes for row in box.rows]

    @property
    def records(self) -> list[Row]:
        """The rows, without those that stand for a record that is not there."""
        return [row for row in self.rows if row.mark != "nothing"]

    @property
    def full_title(self) -> str:
        return f"{self.step_title}: {self.title}" if self.step_title else self.title

    @property
    def went_wrong(self) -> bool:
        return any(box.error for box in self.boxes) or any(r.mark == "differs" for r in self.rows)


@dataclass
class Trail:
    """What the reader should follow when a run has crashed, or has given another answer."""

    phase: Phase  # the one to look at first
    title: str
    text: str
    start: list[Row]
    marked: list[Row] = field(default_factory=list)  # those that another run shows to be at fault


@dataclass
class Board:
    phases: list[Phase]
    trail: Trail | None = None
    # An audit compares two answers, and does not know which of them is right.
    knows_the_answer: bool = True

    @cached_property
    def row_numbers(self) -> dict[Row, int]:
        rows = (row for phase in self.phases for row in phase.rows)
        return {row: number for number, row in enumerate(rows)}

    @cached_property
    def key_numbers(self) -> dict[Key, int]:
        keys = sorted({row.own_key for row in self.row_numbers if row.own_key})
        return {key: number for number, key in enumerate(keys)}

    def source_numbers(self, row: Row) -> list[int]:
        """The nearest rows on the board that a row was made from. Some rounds are left off."""
        shown = self.row_numbers
        return sorted(shown[source] for source in led_to(row.sources, shown) if source in shown)

    def is_marked(self, row: Row) -> bool:
        return bool(self.trail and row in self.trail.marked)

    @cached_property
    def trail_rows(self) -> set[Row]:
        start = self.trail.start if self.trail else []
        return led_to(start) | came_of(start, self.phases)


def led_to(rows: Iterable[Row], stop_at: Container[Row] = ()) -> set[Row]:
    """These rows, and all that they were made from."""
    found = set(rows)
    waiting = list(found)
    while waiting:
        row = waiting.pop()
        if row not in stop_at:
            waiting += set(row.sources) - found
            found.update(row.sources)
    return found


def came_of(rows: Iterable[Row], phases: list[Phase]) -> set[Row]:
    """These rows, and all in these phases that was made from them."""
    found = set(rows)
    shown = {row for phase in phases for row in phase.rows}
    for phase in phases:
        for row in phase.rows:
            if not found.isdisjoint(led_to(row.sources, shown)):
                found.add(row)
    return found
