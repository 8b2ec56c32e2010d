"""Sets a job's output beside the right answer."""

import json
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from mrdojo.catalog.outputs import TOLERANCE, Output, OutputRules, Record

_FRACTION = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?)")
# In plain text, a number with fewer characters than this was rounded on purpose.
UNROUNDED_LENGTH = 12
# Records with one key are sorted alike on both sides, so a record's match is among the first few.
NEARBY = 20


def same(expected: Any, actual: Any, tolerance: float = TOLERANCE) -> bool:
    """Equal as JSON, where a count must be an integer and a fraction may be a little off."""
    if isinstance(expected, float):
        if type(actual) is float and math.isnan(actual):
            return math.isnan(expected)
        is_number = type(actual) is float or (type(actual) is int and abs(actual) < 1e300)
        return is_number and math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    if isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple) or len(expected) != len(actual):
            return False
        return all(same(*items, tolerance) for items in zip(expected, actual, strict=True))
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or expected.keys() != actual.keys():
            return False
        return all(same(value, actual[key], tolerance) for key, value in expected.items())
    return type(expected) is type(actual) and bool(expected == actual)


def _same_text(expected: str, actual: str, tolerance: float) -> bool:
    """Equal, except that a fraction which was printed in full may be a little off."""
    right, given = _FRACTION.split(expected), _FRACTION.split(actual)
    if right[::2] != given[::2]:  # These are the stretches between the fractions.
        return False
    for one, other in zip(right[1::2], given[1::2], strict=True):
        is_unrounded = max(len(one), len(other)) >= UNROUNDED_LENGTH
        if one != other and not (is_unrounded and same(float(one), float(other), tolerance)):
            return False
    return True


class Labels(NamedTuple):
    """What the evidence calls the two outputs, and the records that only one of them has."""

    expected: str = "Expected"
    actual: str = "Your job"
    missing: str = "Missing"
    extra: str = "Extra"


@dataclass
class Answer:
    """The right output."""

    records: Output
    rules: OutputRules = OutputRules()
    labels: Labels = field(default_factory=Labels)

    @cached_property
    def pairs(self) -> list[Record]:
        return self.rules.records_in(self.records)

    @cached_property
    def lines(self) -> list[bytes]:
        return [self.rules.write(key, value).encode() for key, value in self.pairs]

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.lines))

    @cached_property
    def sorted_lines(self) -> list[bytes]:
        return sorted(self.lines)

    def agree(self, expected: Any, actual: Any) -> bool:
        """Whether two keys, or two values, count as the same."""
        is_same = _same_text if self.rules.format == "text" else same
        return is_same(expected, actual, self.rules.tolerance)


class Difference(NamedTuple):
    key: Any
    expected: Any
    actual: Any


@dataclass
class Comparison:
    answer: Answer
    lines: list[bytes] = field(default_factory=list)  # the job's
    missing: list[Record] = field(default_factory=list)
    different: list[Difference] = field(default_factory=list)
    extra: list[Record] = field(default_factory=list)
    repeated: list[Record] = field(default_factory=list)  # one more for a key that has its record
    misplaced: int | None = None  # the first record that is right, but not in its place
    malformed: str | None = None  # the first line that is not a record

    @property
    def matches(self) -> bool:
        wrong = self.missing or self.different or self.extra or self.repeated
        return not wrong and self.misplaced is None and self.malformed is None

    @cached_property
    def pairs(self) -> list[Record]:
        """The job's records, in its own order."""
        if self.malformed is not None:
            return []
        known = dict(zip(self.answer.lines, self.answer.pairs, strict=True))
        return [known.get(line) or self.answer.rules.read(line.decode()) for line in self.lines]

    @cached_property
    def actual(self) -> Any:
        """Those records as a dict or a list, whichever the right answer is."""
        return self.answer.rules.shaped(self.pairs, like=self.answer.records)


def compare(answer: Answer, output: bytes) -> Comparison:
    # Far more than the answer is wrong whatever it holds, so the rest need not be read.
    room = 10 * answer.size + (1 << 20)
    is_cut = len(output) > room
    found = Comparison(answer, output[:room].splitlines())
    if is_cut:
        found.lines.pop()  # It may be only part of a line.
    if sorted(found.lines) != answer.sorted_lines:
        _find_wrong_records(found)
    if is_cut and not (found.extra or found.repeated or found.malformed):
        found.malformed = f"... {len(output):,} bytes of output, for an answer of {answer.size:,}"
    if answer.rules.in_order and found.matches and found.lines != answer.lines:
        for place, (line, record) in enumerate(zip(answer.lines, found.pairs, strict=True)):
            right = answer.rules.read(line.decode())
            if line != found.lines[place] and not all(map(answer.agree, right, record)):
                found.misplaced = place
                break
    return found


def _find_wrong_records(found: Comparison) -> None:
    """Only the lines that are not on both sides need to be read."""
    answer = found.answer
    right_lines, given_lines = Counter(answer.lines), Counter(found.lines)
    by_key: dict[str, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((right_lines - given_lines, given_lines - right_lines)):
        for line in lines.elements():
            try:
                record = answer.rules.read(line.decode())
            except ValueError:
                found.malformed = line[:200].decode(errors="replace")
                return
            by_key[_outline(record[0])][side].append(record)
    for expected, actual in by_key.values():
        _match_up(found, expected, actual)
    if found.extra and isinstance(answer.records, dict):
        keys = {json.dumps(key) for key, _ in answer.pairs}
        found.repeated = [record for record in found.extra if json.dumps(record[0]) in keys]
        found.extra = [record for record in found.extra if json.dumps(record[0]) not in keys]


def _match_up(found: Comparison, expected: list[Record], actual: list[Record]) -> None:
    """Pair off the records whose keys look alike, and note what is wrong with the rest."""
    agree = found.answer.agree
    if len(expected) > 1:
        expected.sort(key=_outline, reverse=True)  # Reversed, as taking from the end is quick.
        actual.sort(key=_outline)
    unmatched = []
    for record in actual:
        for place in reversed(range(max(0, len(expected) - NEARBY), len(expected))):
            if all(map(agree, expected[place], record)):
                del expected[place]
                break
        else:
            unmatched.append(record)
    for key, value in unmatched:
        if expected and agree(expected[-1][0], key):
            found.different.append(Difference(key, expected.pop()[1], value))
        else:
            found.extra.append((key, value))
    found.missing += reversed(expected)


def _outline(value: Any) -> str:
    """Text that is the same for two values that differ only by rounding."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    return _FRACTION.sub(lambda number: f"{round(float(number[0]), 6) + 0:.6g}", text)
