"""Names the cause of a failure by experiment: what breaks the job, and what mends it."""

import ast
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from mrdojo.catalog.cases import Case, Records, lines_of, text_of
from mrdojo.checks.crashes import cause_of_crash
from mrdojo.checks.shrinking import is_runaway
from mrdojo.checks.trial import Attempt, Trial
from mrdojo.engine.messages import Event, Probes
from mrdojo.engine.results import Run
from mrdojo.engine.sources import parsed
from mrdojo.errors import UserError
from mrdojo.job import words

SMALL_BYTES = 20_000

OwnDiagnosis = Callable[[Case, Records, Records], str | None]


class Diagnostician:
    """A cause must explain the first failure as well as the shrunk one, where chance plays more."""

    def __init__(self, trial: Trial, first: Attempt, smallest: Attempt, own: OwnDiagnosis) -> None:
        self.trial, self.smallest, self.own = trial, smallest, own
        self.witnesses = [smallest]
        if first.case.inputs().size < SMALL_BYTES and first.case is not smallest.case:
            again = trial.attempt(first.case, smallest.schedule, answer=first.answer)
            self.witnesses += [] if again.passed or is_runaway(again) else [again]

    def cause(self) -> str | None:
        smallest = self.smallest
        if is_runaway(smallest) or not smallest.run.steps:
            return cause_of_crash(smallest.run)
        if smallest.case.inputs().size > SMALL_BYTES:
            return self._from_schedule(experiment=False) or cause_of_crash(smallest.run)
        if smallest.schedule.differences():
            return self._from_schedule(experiment=True)
        return cause_of_crash(smallest.run) or self._from_rules() or self._from_answer()

    @cached_property
    def watched(self) -> Run:
        probes = Probes(events=True, caught_errors=True)
        return self.trial.run(self.smallest.case, self.smallest.schedule, probes)

    def _mended_by(
        self,
        probes: Probes = Probes(),  # noqa: B008
        change: Callable[[Case], Case] = lambda case: case,
        **choices: Any,
    ) -> bool:
        try:
            return all(
                self.trial.attempt(change(w.case), replace(w.schedule, **choices), probes).passed
                for w in self.witnesses
            )
        except UserError:
            return False  # The change made the input invalid.

    def _from_schedule(self, experiment: bool) -> str | None:
        schedule = self.smallest.schedule
        if schedule.declared_files_only:
            return "undeclared-file"
        if schedule.mixed_hashes:
            return "hash-order"
        if schedule.combiner != "once":
            by_passes = {"skipped": "combiner-required", "twice": "combiner-not-repeatable"}
            seen = self._combiner_fault() if experiment else None
            return seen or by_passes.get(schedule.combiner) or self._partial_combining()
        if schedule.order != "input":
            return "value-order"
        if schedule.reducers != 1:
            return "one-reducer"
        if schedule.isolated:
            return "shared-state"
        return self._from_splitting() if experiment else None

    def _partial_combining(self) -> str | None:
        return "finished-early" if not self.smallest.run.failure else None

    def _from_splitting(self) -> str | None:
        if self._mended_by(Probes(shared_state=True)):
            return "shared-state"
        if self._has_combiner() and self._mended_by(combiner="skipped"):
            return self._combiner_fault() or "finished-early"
        whole = self.trial.run(self.smallest.case, probes=Probes(events=True))
        (line_by_line, at_the_end), (if_split, _) = _map_output(whole), _map_output(self.watched)
        if at_the_end and not line_by_line:
            return "finished-early"
        if line_by_line != if_split and not at_the_end:
            return "carried-across-lines"
        return self._combiner_fault() if self._has_combiner() else None

    def _has_combiner(self) -> bool:
        return any(step.step.has_combiner for step in self.smallest.run.steps)

    def _combiner_fault(self) -> str | None:
        """A law that the combiner is seen to break in one ordinary pass."""
        run = self.trial.run(self.witnesses[-1].case, probes=Probes(events=True))
        for task in run.tasks:
            taken = [e for e in task.events if e.stage == "combiner" and e.kind == "in"]
            given = [e for e in task.events if e.stage == "combiner" and e.kind == "out"]
            if {e.key for e in given} - {e.key for e in taken}:
                return "combiner-changes-key"
            shapes = {_shape(value) for event in taken for value in _values(event)}
            if {_shape(_loads(event.value)) for event in given} - shapes:
                return "combiner-changes-shape"
        return None

    def _from_rules(self) -> str | None:
        """The job passes when one of the cluster's rules is waived."""
        if self._mended_by(Probes(values_as_lists=True)):
            return "values-read-twice"
        if self._mended_by(Probes(shared_state=True)):
            return "shared-state"
        if self._has_combiner() and self._mended_by(combiner="skipped"):
            return self._combiner_fault() or "combiner-changes-answer"
        sent = [e.value for task in self.watched.tasks for e in task.events if e.kind == "out"]
        if any(value[:1] in "[{" for value in sent) or self.smallest.run.failure:
            mended = self._mended_by(Probes(keep_types=True))
            if mended and any("{" in value for value in sent):
                return "int-key-became-text"
            if mended:
                return "tuple-became-list"
        return None

    def _from_answer(self) -> str | None:
        if self.smallest.run.failure:
            return self._from_tidying()
        found = self.smallest.comparison
        if found.malformed is not None:
            return "output-format"
        if not found.extra and _catches_everything(self.trial) and self._caught_error():
            return "swallowed-error"
        if not any(w.comparison.actual for w in self.witnesses):
            first_step = self.watched.steps[0].maps if self.watched.steps else []
            if any(task.unflushed and not task.records_mapped for task in first_step):
                return "never-flushed"
            return "print-for-yield" if any(t.stdout for t in self.watched.tasks) else None
        if found.repeated:
            return "repeated-key"
        for rule in (self._own, _misordering, self._ignored_option):
            causes = {rule(witness) for witness in self.witnesses}
            if len(causes) == 1 and None not in causes:
                return causes.pop()
        if any(t.unflushed and not t.records_mapped for t in self.watched.tasks):
            return "never-flushed"
        return self._from_tidying()

    def _caught_error(self) -> str:
        return next((task.caught_error for task in self.watched.tasks if task.caught_error), "")

    def evidence(self, cause: str | None) -> str:
        """What was seen, when the input and output do not show it."""
        return self._caught_error() if cause == "swallowed-error" else ""

    def _own(self, attempt: Attempt) -> str | None:
        try:
            return self.own(attempt.case, attempt.answer.records, attempt.comparison.actual)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return None  # A challenge's rule may take the shape of the answer for granted.

    def _ignored_option(self, attempt: Attempt) -> str | None:
        for name in attempt.case.options:
            others = {key: value for key, value in attempt.case.options.items() if key != name}
            without = self.trial.solve(replace(attempt.case, options=others))
            if without.records == attempt.comparison.actual != attempt.answer.records:
                return "ignored-option"
        return None

    def _from_tidying(self) -> str | None:
        def tidy_sides(case: Case) -> Case:
            tidied = {name: dict.fromkeys(_plain(text)) for name, text in case.side_files.items()}
            return replace(case, side_files={name: text_of(t) for name, t in tidied.items()})

        def tidy_all(case: Case) -> Case:
            files = {name: text_of(_plain(text)) for name, text in case.files.items()}
            return tidy_sides(replace(case, files=files))

        if self.smallest.case.side_files and self._mended_by(change=tidy_sides):
            return "untidy-side-file"
        lines = [line for _, line in self.smallest.case.documents()]
        untidy = any(line and line.split(" ") != words(line) for line in lines)
        if untidy and not self.smallest.run.failure and self._mended_by(change=tidy_all):
            return "own-tokeniser"
        return None


def _plain(text: str) -> list[str]:
    return [" ".join(found) for found in map(words, lines_of(text)) if found]


def _map_output(run: Run) -> tuple[Counter[tuple[str, str]], int]:
    """What mappers yielded while reading, and how many records they yielded afterwards."""
    while_reading: Counter[tuple[str, str]] = Counter()
    afterwards = 0
    for task in (task for step in run.steps[:1] for task in step.maps):
        reading = False
        for event in (event for event in task.events if event.stage == "mapper"):
            if event.kind != "out":
                reading = event.kind == "in"
            elif reading:
                while_reading[event.key, event.value] += 1
            else:
                afterwards += 1
    return while_reading, afterwards


def _loads(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _values(event: Event) -> list[Any]:
    values = _loads(event.value)
    return values if isinstance(values, list) else []


def _shape(value: Any, depth: int = 3) -> str:
    if isinstance(value, list) and value and depth:
        return f"[{_shape(value[0], depth - 1)}]"
    return "number" if type(value) in (int, float) else type(value).__name__


def _catches_everything(trial: Trial) -> bool:
    trees = filter(
        None, (parsed(code) for name, code in trial.files.items() if name.endswith(".py"))
    )
    return any(
        isinstance(node, ast.ExceptHandler)
        and (node.type is None or ast.unparse(node.type) in ("Exception", "BaseException"))
        for tree in trees
        for node in ast.walk(tree)
    )


def _misordering(attempt: Attempt) -> str | None:
    found = attempt.comparison
    if found.missing or found.extra:
        return None
    pairs = [_misordered(attempt.answer.records[key], found.actual[key]) for key in found.different]
    if not all(pairs):
        return None
    as_text = all(pair and pair[1] == sorted(pair[0], key=_as_text) for pair in pairs)
    return "sorted-as-text" if as_text else "wrong-order"


def _as_text(item: Any) -> list[str]:
    """A sort key only for items that start with a number; others never match it by chance."""
    fields = item if isinstance(item, list) else [item]
    return list(map(str, fields)) if fields and type(fields[0]) is int else []


def _misordered(expected: Any, actual: Any) -> tuple[list[Any], list[Any]] | None:
    """The one list inside two values that holds the same items in another order."""
    if not (isinstance(expected, list) and isinstance(actual, list)):
        return None
    if all(isinstance(item, list) for item in expected):
        same_items = sorted(map(json.dumps, expected)) == sorted(map(json.dumps, actual))
        return (expected, actual) if same_items else None
    unlike = [pair for pair in zip(expected, actual, strict=False) if pair[0] != pair[1]]
    return _misordered(*unlike[0]) if len(unlike) == 1 and len(expected) == len(actual) else None
