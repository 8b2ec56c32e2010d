"""Cuts a failure down to the few lines, and the one difference of schedule, that show it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, TypeVar

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.checks.judge import Judge, JudgedRun
from mrdojo.engine.schedule import EACH_LINE, Schedule
from mrdojo.errors import UserError
from mrdojo.job import words

MAX_RUNS = 150
MAX_BYTES = 4_000_000  # of input, over all the runs
# Up to this many lines, one task for each keeps a fault in view while lines are taken away.
FEW_LINES = 40
RUNAWAYS = ("timeout", "printing", "memory", "limit")

T = TypeVar("T")
Part = Literal["files", "side_files"]


def is_runaway(attempt: JudgedRun) -> bool:
    return bool(attempt.run.failure and attempt.run.failure.kind in RUNAWAYS)


def _symptom(attempt: JudgedRun) -> tuple[str, str] | None:
    failure = attempt.run.failure
    return (failure.kind, failure.error_type) if failure else None


def _simpler(schedule: Schedule) -> Iterator[Schedule]:
    """Schedules that are easier to explain, the simplest first."""
    differences = schedule.differences()
    yield Schedule()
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
    def __init__(self, judge: Judge, failed: JudgedRun) -> None:
        self.judge, self.best = judge, failed
        self.runs_left, self.bytes_left = (0 if is_runaway(failed) else MAX_RUNS), MAX_BYTES
        self.tried = {(failed.case.identity, failed.schedule)}

    def shrink(self) -> JudgedRun:
        failure = self.best.run.failure
        if failure and not self.best.run.steps:
            return self.best  # It did not get as far as its input.
        self._simplify_schedule()
        lines = sum(text.count("\n") for text in self.best.case.files.values())
        if self.best.schedule.splits != 1 and lines <= FEW_LINES:
            self._try(self.best.case, replace(self.best.schedule, splits=EACH_LINE))
        self._shrink_case_fully()
        self.runs_left += 10 * (not is_runaway(self.best))  # The schedule matters most.
        if self.best.schedule.splits not in (1, 2):
            self._try(self.best.case, replace(self.best.schedule, splits=2))
        self._simplify_schedule()
        # Lines that only kept others in their tasks may be spare now.
        self._shrink_case_fully()
        return self.best

    def _try(self, case: Case, schedule: Schedule | None = None) -> bool:
        """Adopt a candidate if it fails in the same way."""
        schedule = schedule or self.best.schedule
        if self.runs_left <= 0 or (case.identity, schedule) in self.tried:
            return False
        if (size := case.inputs().size) > self.bytes_left:
            self.runs_left -= MAX_RUNS // 10  # Even making candidates of this size is slow.
            return False
        self.tried.add((case.identity, schedule))
        try:
            answer = self.judge.solve(case)
        except UserError:
            return False  # No longer a valid input.
        self.runs_left -= 1
        self.bytes_left -= size
        attempt = self.judge.attempt(case, schedule, answer=answer)
        if is_runaway(attempt):
            self.runs_left = -10
        same_input = case is self.best.case
        if attempt.passed or is_runaway(attempt):
            return False
        if not same_input and _symptom(attempt) != _symptom(self.best):
            return False
        self.best = attempt
        return True

    def _simplify_schedule(self) -> None:
        while any(self._try(self.best.case, other) for other in _simpler(self.best.schedule)):
            pass

    def _shrink_case_fully(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            self._shrink_case()

    def _shrink_case(self) -> None:
        self._fewest(
            list(self.best.case.files.items()),
            lambda files: replace(self.best.case, files=dict(files)),
            least=1,
        )
        texts: list[tuple[Part, str]] = [("files", name) for name in self.best.case.files]
        texts += [("side_files", name) for name in self.best.case.side_files]
        for part, name in texts:
            self._shrink_lines(part, name)
        self._fewest(
            list(self.best.case.options.items()),
            lambda options: replace(self.best.case, options=dict(options)),
        )
        for part, name in texts:
            self._shrink_words(part, name)
        for name in self.best.case.options:
            self._shrink_option(name)

    def _shrink_option(self, name: str) -> None:
        """Only an option that lists several things can be cut."""

        def with_items(items: list[str]) -> Case:
            return self.best.case.with_options(**{name: ",".join(items)})

        self._fewest(str(self.best.case.options[name]).split(","), with_items, least=1)

    def _with_text(self, part: Part, name: str, text: str) -> Case:
        case = self.best.case
        return replace(case, **{part: getattr(case, part) | {name: text}})

    def _shrink_lines(self, part: Part, name: str) -> None:
        text = getattr(self.best.case, part)[name]
        if self._try(self._with_text(part, name, plain := text_of(lines_of(text)))):
            text = plain
        lines = [line.decode() for line in text.encode().splitlines(keepends=True)]
        self._fewest(lines, lambda kept: self._with_text(part, name, "".join(kept)))

    def _shrink_words(self, part: Part, name: str) -> None:
        lines = getattr(self.best.case, part)[name].split("\n")
        plain = [" ".join(words(line)) for line in lines]
        if self._try(self._with_text(part, name, "\n".join(plain))):
            lines = plain
        for number in range(len(lines)):

            def with_words(kept: list[str], number: int = number) -> Case:
                changed = [*lines[:number], " ".join(kept), *lines[number + 1 :]]
                return self._with_text(part, name, "\n".join(changed))

            lines[number] = " ".join(self._fewest(lines[number].split(" "), with_words, least=1))

    def _fewest(
        self, items: list[T], case_of: Callable[[list[T]], Case], least: int = 0
    ) -> list[T]:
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
        return items
