"""Finds the first place where a run goes wrong.

The right answer says only what the last phase should hold. To judge the others, it takes a witness:
a run on the same input that comes out right. That may be the same job under another schedule, or
the reference job, if the two are built alike. Wherever the records are the same as a witness's, the
right answer could still be had from them. So the fault is in the phase after the last such place.

With no witness, the wrong record is followed back to where it was lost, or was first seen.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.example import read_example
from mrdojo.checks.context import CheckContext
from mrdojo.engine.messages import Probes
from mrdojo.engine.results import Run
from mrdojo.judge.judge import LAPTOP, Judge, JudgedRun
from mrdojo.trace.answer import ABSENT, ONLY_ONCE
from mrdojo.trace.board import Fault, Phase, Row, came_of, led_to
from mrdojo.trace.calls import words_in
from mrdojo.trace.phases import phases_of

WATCHED = Probes(events=True)
MAX_QUOTED = 80


@dataclass
class Reference:
    judge: Judge
    example: Case

    def is_built_like(self, judge: Judge) -> bool:
        """Whether, on the worked example, most of what the two mappers yield is the same."""
        runs = [one.job.run(self.example.inputs(), LAPTOP, WATCHED) for one in (judge, self.judge)]
        own, right = map(_first_mapped, runs)
        return 2 * len(own & right) > max(len(own), len(right))


def reference_for(context: CheckContext, challenge: Challenge) -> Reference | None:
    if not challenge.solution.is_file():
        return None
    judge = context.judge(challenge, challenge.solution)
    return Reference(judge, read_example(challenge.readme).case)


def _first_mapped(run: Run) -> set[tuple[str, str]]:
    events = (event for step in run.steps[:1] for task in step.maps for event in task.events)
    return {(e.key, e.value) for e in events if e.stage == "mapper" and e.kind == "out"}


@dataclass
class Witness:
    description: str
    phases: list[Phase]
    is_the_same_job: bool

    def can_blame(self, phase: Phase) -> bool:
        """Another job may rightly combine more, or less, so its shuffle proves nothing."""
        if phase.kind in ("combine", "partition"):
            return self.is_the_same_job
        return phase.kind in ("map", "reduce", "output")

    def rows_like(self, phase: Phase) -> list[Row]:
        """Its own rows in the same phase of the same step."""
        rows = {own.kind: own.rows for own in self.phases if own.turn == phase.turn}
        if phase.kind == "combine" and not rows.get("combine"):
            return rows.get("partition", [])  # It sends on what no combiner has touched.
        return rows.get(phase.kind, [])

    def agrees_until(self, phases: list[Phase]) -> int:
        """The place of the last phase that hands on the same records as its own does."""
        for place in reversed(range(len(phases))):
            phase = phases[place]
            records = [row for row in self.rows_like(phase) if row.mark != "nothing"]
            shuffled = "group" if phase.sorts_values else "partition"
            hands_on = phase.kind in ("map", shuffled, "reduce") and records
            if hands_on and _tally(records) == _tally(phase.records):
                return place
        return 0


def crash_in(phases: list[Phase]) -> Fault | None:
    if not phases[-1].went_wrong:
        return None
    crashed = [row for phase in phases for row in phase.rows if row.mark == "crashed"]
    return Fault(phases[-1], crashed, "The job stops here with an error.")


def fault_in(
    phases: list[Phase], judge: Judge, attempt: JudgedRun, reference: Reference | None
) -> Fault:
    """For a run that ended with a wrong answer, which is the last of the phases."""
    *working, answer = phases
    wrong_rows = [row for row in answer.rows if row.mark == "wrong"]
    if not wrong_rows:
        return Fault(working[-1], working[-1].records, "The output is not written as it should be.")
    # A record that is there has a trail to follow, so it comes before one that is missing.
    wrong = min(wrong_rows, key=lambda row: row.value == ABSENT)
    if attempt.comparison.misplaced is not None:
        reason = "The output is each task's records in turn, and this one is out of its place."
        return Fault(working[-1], wrong.sources, reason)
    trail = _Trail(working, wrong)
    witnesses = list(_witnesses(judge, attempt, reference))
    if witnesses:
        fault = trail.parting_from(max(witnesses, key=lambda w: w.agrees_until(working[:-1])))
    else:
        fault = trail.lost_or_first_seen()
    if not led_to([wrong]).issuperset(fault.rows):
        wrong.sources = wrong.sources + fault.rows  # So the trail goes on to the answer.
    return fault


def _witnesses(judge: Judge, attempt: JudgedRun, reference: Reference | None) -> Iterator[Witness]:
    schedule = attempt.schedule
    tries = []
    if any(step_run.step.has_combiner for step_run in attempt.run.steps):
        skipping = replace(schedule, combiner="skipped")
        tries.append(("The answer is right if the combiner is skipped.", judge, skipping))
    laptop = "The answer is right on a laptop's schedule, with one task of each kind."
    tries.append((laptop, judge, LAPTOP))
    if reference and reference.is_built_like(judge):
        tries.append(("The reference job works much like this one.", reference.judge, schedule))
    for description, other_judge, other_schedule in tries:
        if other_judge is not judge or other_schedule != schedule:
            other = other_judge.run(attempt.case, other_schedule, WATCHED, attempt.answer)
            if other.passed:
                yield Witness(description, phases_of(other.run), other_judge is judge)


class _Trail:
    """The rows that have to do with one wrong record of the answer."""

    def __init__(self, phases: list[Phase], wrong: Row) -> None:
        self.phases, self.wrong = phases, wrong
        self.with_its_key = {row for phase in phases for row in phase.rows if row.key == wrong.key}
        self.close = led_to([wrong, *self.with_its_key]) | came_of(self.with_its_key, phases)
        # A record that was lost leads to nothing, so it is looked for from the input's side.
        named, lines = words_in(f"{wrong.key} {wrong.expected}"), phases[0].rows
        self.near = came_of([r for r in lines if named & words_in(r.value)] or lines, phases)

    def parting_from(self, witness: Witness) -> Fault:
        later = self.phases[witness.agrees_until(self.phases[:-1]) + 1 :]
        with_rows = [phase for phase in later if phase.rows and witness.can_blame(phase)]
        phase = with_rows[0] if with_rows else later[0]
        right_rows = witness.rows_like(phase)
        odd = _without(phase.rows, right_rows)
        lost = [row for row in odd if row.mark == "nothing"]
        rows = self._closest(lost) or self._closest(odd) or self._closest(phase.rows) or odd
        reason = f"{witness.description} This is where the two runs part"
        lacking = [row for row in _without(right_rows, phase.rows) if row.mark != "nothing"]
        its_step = next((own.step_title for own in witness.phases if own.turn == phase.turn), "")
        if its_step and phase.step_title and its_step != phase.step_title:
            reason += f": the other goes on to {its_step.lower()}"
        elif lacking:
            keys = {self.wrong.key, *(row.key for row in rows)}
            example = min(lacking, key=lambda row: row.key not in keys)
            reason += f": the other has {_quoted(example)}"
        return Fault(phase, rows, reason + ".")

    def _closest(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row in self.close] or [r for r in rows if r in self.near]

    def lost_or_first_seen(self) -> Fault:
        for suspects, reason in self._clues():
            for phase in self.phases:
                rows = [row for row in phase.rows if row in suspects]
                if rows and phase.kind in ("map", "combine", "reduce"):
                    return Fault(phase, rows, reason)
        return Fault(self.phases[1], [], f"Nothing is yielded that could lead to {self.wrong.key}.")

    def _clues(self) -> Iterator[tuple[set[Row], str]]:
        """Rows that may be to blame, with the reason. The most telling come first."""
        key, value, expected = self.wrong.key, self.wrong.value, self.wrong.expected
        if expected == ABSENT:
            yield (
                self.with_its_key,
                f"The key {key} is first seen here, and is never dropped.",
            )
        elif expected != ONLY_ONCE:
            lost = {row for row in self.close | self.near if row.mark == "nothing"}
            if any(row.own_key and row.own_key.text == key for row in self.with_its_key):
                lost = {row for row in lost if row.key in (key, "")}  # Other keys do not matter.
            yield lost, f"A record that bears on {key} is lost here."
            lists = {row for row in led_to([self.wrong]) if row.value.startswith("[")}
            parts = {row for row in lists if row.value in value and row.value not in expected}
            yield parts, f"This is in the job's value for {key}, but not in the expected one."
        yield led_to(self.wrong.sources) & self._last_yielded(), "The wrong record is yielded here."
        yield self.near, f"Nothing that comes of these records has the key {key}."

    def _last_yielded(self) -> set[Row]:
        return set(next(phase for phase in reversed(self.phases) if phase.kind != "output").rows)


def _text(row: Row) -> tuple[str, str]:
    return row.key, row.note if row.mark == "nothing" else row.value


def _tally(rows: list[Row]) -> Counter[tuple[str, str]]:
    return Counter(map(_text, rows))


def _without(rows: list[Row], others: list[Row]) -> list[Row]:
    """The rows that are left when each of the others has cancelled one that reads the same."""
    unused, left = _tally(others), []
    for row in rows:
        unused[_text(row)] -= 1
        if unused[_text(row)] < 0:
            left.append(row)
    return left


def _quoted(row: Row) -> str:
    text = f"{row.key} {row.value}"
    return text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED] + "..."
