"""Tells a difference that rounding has made from one that a fault has made.

Floats that are added in another order give a slightly different sum. That usually stays in its last
digits, but not where large amounts cancel out, or where a sum is cut off to a whole number. So the
job is run again with the input's fractions nudged in their 12th digit. Whatever that moves,
rounding can move too.
"""

import re
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from mrdojo.audit.matching import is_close, is_whole
from mrdojo.audit.oracle import Crashed, Oracle
from mrdojo.audit.spelling import Shape
from mrdojo.catalog.cases import Case
from mrdojo.judge.judge import JudgedRun

_FRACTION = re.compile(r"(?<![\w.])\d+(?:\.\d+(?:[eE][-+]?\d\d?)?|[eE][-+]?\d\d?)(?![\w.])")
NUDGE, MARGIN = 1e-12, 10
# All up, all down, and twice each its own way.
DIRECTIONS = (1, -1, None, None)


class Change(NamedTuple):
    """One number that differs between two outputs."""

    record: str
    size: float
    is_whole: bool


@dataclass
class Rounding:
    oracle: Oracle
    _moved: dict[object, list[Change]] = field(default_factory=dict)  # by the nudges, for each case

    def explains(self, judged: JudgedRun) -> bool:
        changes = self._changes(judged, judged.comparison.lines)
        if not changes or any(change.is_whole and change.size > 1 for change in changes):
            return False
        if judged.case.identity not in self._moved:
            self._moved = {judged.case.identity: self._moved_by_nudges(judged)}
        moved = self._moved[judged.case.identity]
        noise = max((change.size for change in moved if not change.is_whole), default=0)
        on_an_edge = {change.record for change in moved}
        return all(
            change.record in on_an_edge if change.is_whole else change.size <= MARGIN * noise
            for change in changes
        )

    def _moved_by_nudges(self, judged: JudgedRun) -> list[Change]:
        def changes_with(case: Case) -> list[Change] | None:
            records = self.oracle.leniency.records_of(self.oracle.output(case))
            return self._changes(judged, [record.encode() for record in records])

        rng = Random(0)
        only_longer = _nudged(judged.case, 0, rng)
        try:
            if only_longer == judged.case or changes_with(only_longer) != []:
                return []  # There are no fractions, or the job cannot read such long ones.
            found = [changes_with(_nudged(judged.case, way, rng)) for way in DIRECTIONS]
        except Crashed:
            return []
        return [change for changes in found for change in changes or ()]

    def _changes(self, judged: JudgedRun, lines: list[bytes]) -> list[Change] | None:
        """How these lines differ from the laptop's, or None if it is in more than numbers."""

        def ranked(lines: list[bytes]) -> list[Shape]:
            return sorted(map(self.oracle.leniency.shape, lines), key=lambda shape: shape.rank)

        if len(lines) != len(judged.answer.lines):
            return None
        changes = []
        for old, new in zip(ranked(judged.answer.lines), ranked(lines), strict=True):
            if old.words != new.words:
                return None
            for one, other in zip(old.numbers, new.numbers, strict=True):
                if not is_close(one, other):
                    size = abs(float(one) - float(other))
                    changes.append(Change(str(old), size, is_whole(one) and is_whole(other)))
        return changes


def _nudged(case: Case, direction: int | None, rng: Random) -> Case:
    """Equal fractions stay equal, so that a tie is still a tie."""
    shares: dict[str, float] = {}

    def nudge(found: re.Match[str]) -> str:
        sign = found.string[found.start() - 1 : found.start()] == "-"
        share = rng.uniform(-1, 1) if direction is None else direction
        share = shares.setdefault(f"{sign} {found[0]}", share)
        return f"{float(found[0]) * (1 + NUDGE * share):.20f}"

    files = {name: _FRACTION.sub(nudge, text) for name, text in case.files.items()}
    return replace(case, files=files)
