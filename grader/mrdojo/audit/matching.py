"""Says whether two outputs of one job are the same answer, though their text may differ.

Records may come in any order. Two records are the same if they differ only in the order of a dict
or a set, or in fractions that were rounded another way.
"""

import re
from collections import Counter
from dataclasses import dataclass

from mrdojo.audit.clock import Clock
from mrdojo.audit.pickles import spelt_out
from mrdojo.audit.spelling import Shape, in_one_spelling
from mrdojo.catalog.outputs import OutputRules
from mrdojo.judge.compare import NEARBY, Answer, Comparison, Labels, compare, same

LABELS = Labels("On a laptop", "On a cluster", "Laptop only", "Cluster only")

_STAMP = re.compile(
    r"\d\d:\d\d:\d\d(\.\d+)?|\b[12]\d{9}(\d{3})*(\.\d+)?\b|\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b"
)


@dataclass(frozen=True)
class Leniency:
    """What else two outputs may differ in."""

    clock: Clock
    any_order: bool = False  # of the items in a list
    stamps: bool = False  # times of day and random ids
    everything: bool = False  # Then only a crash counts.

    def answer_of(self, output: bytes) -> Answer:
        return Answer(self.records_of(output), OutputRules(format="text"), LABELS)

    def records_of(self, output: bytes) -> list[str]:
        """Each line of an output as text, without the white space at its end."""
        records = [spelt_out(line).rstrip() for line in output.splitlines()]
        if not self.stamps:
            return records
        # A job may well print the same stamped line in each of its tasks.
        stamped = {_STAMP.sub("(stamp)", record) for record in records if _STAMP.search(record)}
        return [record for record in records if not _STAMP.search(record)] + sorted(stamped)

    def compare(self, answer: Answer, output: bytes) -> Comparison:
        """The checks' comparison, once each record that matches is spelt as in the answer."""
        right, given = Counter(answer.lines), Counter(map(str.encode, self.records_of(output)))
        if self.everything or right == given:
            return Comparison(answer, answer.lines)
        only_right, only_given = list((right - given).elements()), list((given - right).elements())
        lines = [*(right & given).elements(), *self._respelt(only_right, only_given)]
        return compare(answer, b"".join(line + b"\n" for line in lines))

    def shape(self, line: bytes) -> Shape:
        self.clock.check()  # A large output can take longer to compare than to make.
        text = line.decode()
        key, tab, value = text.partition("\t")
        if not tab:
            return Shape.of(in_one_spelling(key, self.any_order))
        return Shape.of(f"{in_one_spelling(key, False)}\t{in_one_spelling(value, self.any_order)}")

    def _respelt(self, right: list[bytes], given: list[bytes]) -> list[bytes]:
        """The given lines, with its partner among the right ones in place of each that has one."""
        waiting = self._ranked(right)[::-1]  # Taking from the end is quick.
        lines = []
        for shape, line in self._ranked(given):
            while waiting and self._is_passed(waiting, shape):
                waiting.pop()
            for place in reversed(range(max(0, len(waiting) - NEARBY), len(waiting))):
                if self.agree(waiting[place][0], shape):
                    line = waiting.pop(place)[1]
                    break
            lines.append(line)
        return lines

    def _ranked(self, lines: list[bytes]) -> list[tuple[Shape, bytes]]:
        return sorted(((self.shape(line), line) for line in lines), key=lambda pair: pair[0].rank)

    def _is_passed(self, waiting: list[tuple[Shape, bytes]], shape: Shape) -> bool:
        """Whether the next waiting line ranks so far before this shape that it has no partner."""
        middle = NEARBY // 2
        return len(waiting) > middle and waiting[-middle][0].rank < shape.rank

    def agree(self, one: Shape, other: Shape) -> bool:
        return one.words == other.words and all(map(is_close, one.numbers, other.numbers))


def is_close(one: str, other: str) -> bool:
    """Whole numbers must be equal. A fraction may be one step off in its last digit."""
    if one == other or (is_whole(one) and is_whole(other)):
        return one == other or {one, other} == {"0", "-0"}
    steps = sorted([_last_place(one), _last_place(other)])
    # awk prints a whole number in full, and its neighbours to six digits.
    step = steps[1] if steps[1] > 1 else steps[0]
    return abs(float(one) - float(other)) <= 1.01 * step or same(float(one), float(other))


def is_whole(number: str) -> bool:
    return number.lstrip("-").isdigit()


def _last_place(number: str) -> float:
    """What one step in a number's last digit is worth: 0.01 for 12.34."""
    digits, _, exponent = number.lower().partition("e")
    return float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")
