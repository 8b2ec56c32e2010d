"""Cuts a failure down to the few lines, and the one difference of schedule, that show it.

The shrinker knows nothing of jobs or answers. It is given a case and a schedule that fail, and a
function that says whether another pair fails too. It tries simpler and simpler pairs, and keeps
each one that still fails. The schedule comes first, because one difference from the laptop's
schedule names a cause. Then files, lines and options are taken out, and last each line is made
simpler in whatever way the kind of input allows. It stops when nothing more can go, or when it has
used up its runs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from mrdojo.catalog.cases import Case, as_bytes, as_text, lines_of, text_of
from mrdojo.catalog.inputs import InputKind
from mrdojo.engine.schedule import EACH_LINE, Schedule

RUNS_KEPT_FOR_THE_SCHEDULE = 10
RUNS_CHARGED_FOR_TOO_LARGE_A_CASE = 15
# Up to this many lines, one task for each keeps a fault in view while lines are taken away.
FEW_LINES = 40

T = TypeVar("T")
Part = Literal["files", "side_files"]


@dataclass(frozen=True)
class Effort:
    runs: int = 150
    bytes: int = 4_000_000  # of input, over all the runs
    steps: int = 1500  # over all the runs, counting every round


USUAL_EFFORT = Effort()


def _simpler(schedule: Schedule) -> Iterator[Schedule]:
    """Schedules that are easier to explain, the simplest first."""
    differences = schedule.differences()
    yield Schedule(plain_mrjob=schedule.plain_mrjob)
    for name in differences:
        yield schedule.without(*(other for other in differences if other != name))
    yield from map(schedule.without, differences)
    if schedule.order == "shuffled":
        yield replace(schedule, order="reversed")
    if schedule.combiner in ("partial", "nested"):
        yield replace(schedule, combiner="skipped")
        yield replace(schedule, combiner="twice")
    if schedule.reducers > 2:
        yield replace(schedule, reducers=2)


class Shrinker:
    def __init__(
        self,
        case: Case,
        schedule: Schedule,
        fails: Callable[[Case, Schedule], bool],
        kind: InputKind,
        effort: Effort = USUAL_EFFORT,
    ) -> None:
        self.case, self.schedule, self.fails, self.kind = case, schedule, fails, kind
        self.runs_left, self.bytes_left = effort.runs, effort.bytes
        self.tried = {(case.identity, schedule)}

    def shrink(self) -> None:
        """Leave the simplest pair that was seen to fail in `case` and `schedule`."""
        self._simplify_schedule()
        lines = sum(text.count("\n") for text in self.case.files.values())
        if self.schedule.splits != 1 and lines <= FEW_LINES:
            self._try(self.case, replace(self.schedule, splits=EACH_LINE))
        self._shrink_case()
        self.runs_left = max(self.runs_left, 0) + RUNS_KEPT_FOR_THE_SCHEDULE
        if self.schedule.splits not in (1, 2):
            self._try(self.case, replace(self.schedule, splits=2))
        self._simplify_schedule()
        self._shrink_case()  # Lines that only kept others in their tasks may be spare now.

    def _try(self, case: Case, schedule: Schedule | None = None) -> bool:
        """Adopt a candidate if it fails."""
        schedule = schedule or self.schedule
        if case != self.case:
            case = self.kind.repaired(case)
        if self.runs_left <= 0 or (case.identity, schedule) in self.tried:
            return False
        if case.size > self.bytes_left:
            self.runs_left -= RUNS_CHARGED_FOR_TOO_LARGE_A_CASE  # Even making one is slow.
            return False
        self.tried.add((case.identity, schedule))
        self.runs_left -= 1
        self.bytes_left -= case.size
        if not self.fails(case, schedule):
            return False
        self.case, self.schedule = case, schedule
        return True

    def _simplify_schedule(self) -> None:
        while any(self._try(self.case, other) for other in _simpler(self.schedule)):
            pass

    def _shrink_case(self) -> None:
        before = None
        while before is not self.case:
            before = self.case
            self._try(replace(self.case, first_docno=0))
            files = list(self.case.files.items())
            self._fewest(files, lambda kept: replace(self.case, files=dict(kept)), least=1)
            texts: list[tuple[Part, str]] = [("files", name) for name in self.case.files]
            texts += [("side_files", name) for name in self.case.side_files]
            for part, name in texts:
                self._take_out_lines(part, name)
            self._take_out_options()
            for part, name in texts:
                self._simplify_lines(part, name)
            for name in self.case.options:
                self._shorten_option(name)

    def _text(self, part: Part, name: str) -> str:
        text: str = getattr(self.case, part)[name]
        return text

    def _with_text(self, part: Part, name: str, text: str) -> Case:
        return replace(self.case, **{part: getattr(self.case, part) | {name: text}})

    def _take_out_lines(self, part: Part, name: str) -> None:
        # First see whether a BOM or the kind of line end has anything to do with it.
        self._try(self._with_text(part, name, text_of(lines_of(self._text(part, name)))))
        raw_lines = as_bytes(self._text(part, name)).splitlines(keepends=True)
        lines = [as_text(line) for line in raw_lines]
        top, rest = lines[: self.kind.lines_at_top], lines[self.kind.lines_at_top :]
        self._fewest(rest, lambda kept: self._with_text(part, name, "".join(top + kept)))

    def _simplify_lines(self, part: Part, name: str) -> None:
        lines = self._text(part, name).split("\n")
        number = self.kind.lines_at_top
        while number < len(lines) and self.runs_left > 0:
            for line in self.kind.simpler_lines(lines[number]) if lines[number] else ():
                changed = [*lines[:number], line, *lines[number + 1 :]]
                if self._try(self._with_text(part, name, "\n".join(changed))):
                    lines = changed
                    break
                if self.runs_left <= 0:
                    return
            else:
                number += 1

    def _take_out_options(self) -> None:
        """An option that has a simplest value is given that, and is never left to its default."""
        simplest = dict(self.kind.simplest_options)
        self._try(replace(self.case, options=self.case.options | simplest))
        staying = {name: value for name, value in self.case.options.items() if name in simplest}
        others = [option for option in self.case.options.items() if option[0] not in simplest]
        self._fewest(others, lambda kept: replace(self.case, options=staying | dict(kept)))

    def _shorten_option(self, name: str) -> None:
        """An option that lists several things may need only some of them."""
        items = str(self.case.options[name]).split(",")
        self._fewest(items, lambda kept: self.case.with_options(**{name: ",".join(kept)}), least=1)

    def _fewest(self, items: list[T], case_of: Callable[[list[T]], Case], least: int = 0) -> None:
        """Take out ever smaller stretches of the items, for as long as the failure stays."""
        length = len(items)
        while length and self.runs_left > 0:
            length, start = (length + 1) // 2, 0
            while start < len(items) and self.runs_left > 0:
                rest = items[:start] + items[start + length :]
                if len(rest) >= least and self._try(case_of(rest)):
                    items = rest
                else:
                    start += length
            if length == 1:
                break
