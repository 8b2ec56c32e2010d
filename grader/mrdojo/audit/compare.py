"""Says whether two outputs of one job are the same answer, though their text may differ.

Two records are the same if they differ only in the order of a dict or a set, or in fractions that
were rounded another way. A record may be JSON, Python's own spelling of a value, or plain text.
"""

import ast
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from mrdojo.catalog.outputs import TOLERANCE, OutputRules
from mrdojo.judge.compare import NEARBY, Answer, Comparison, Labels, compare, same

LABELS = Labels("First gives", "Second gives", "First only", "Second only")

# Not a part of a name, of a version or of an IP address. Commas may stand between its thousands.
_DIGITS = r"\d{1,3}(?:,\d{3})+(?=\.\d)|\d+"
_NUMBER = re.compile(rf"(?<![\w.])(-?(?:{_DIGITS})(?:\.\d+)?(?:[eE][-+]?\d{{1,3}})?)(?!\d|\.\d)")
_LIST_SEPARATORS = re.compile(r"[\s,;|]+")
_BRACKETS = re.compile(r"[\[{].*[\]}]")
_NOT_A_VALUE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


class Shape(NamedTuple):
    """A record, taken apart."""

    words: list[str]  # the stretches between its numbers
    numbers: list[str]

    @classmethod
    def of(cls, text: str) -> "Shape":
        parts = _NUMBER.split(text)
        words = [word.strip(" ") for word in parts[::2]]  # A number may be padded to a width.
        return cls(words, [number.replace(",", "") for number in parts[1::2]])

    @property
    def rank(self) -> tuple[list[str], list[float]]:
        """Records that differ only by rounding get neighbouring ranks."""
        return self.words, [float(number) for number in self.numbers]


@dataclass(frozen=True)
class Comparer:
    """Compares outputs in the way that the user has asked for."""

    any_order: bool = False  # whether the items in a list may come in any order
    in_order: bool = False  # whether the records must come in the same order
    tolerance: float | None = None  # If given, it holds for whole numbers too.
    # It is called often, because a large output can take longer to compare than to make.
    check_the_time: Callable[[], None] = lambda: None

    def answer_of(self, output: bytes) -> Answer:
        return Answer(records_of(output), OutputRules("text", in_order=self.in_order), LABELS)

    def compare(self, answer: Answer, output: bytes) -> Comparison:
        """The checks' comparison, once each record that has a match is spelt as in the answer."""
        lines = [record.encode() for record in records_of(output)]
        if lines == answer.lines:
            return Comparison(answer, lines)
        first, second = Counter(answer.lines), Counter(lines)
        only_first, only_second = (first - second).elements(), (second - first).elements()
        matches = defaultdict(list)
        for line, match in self._matches(list(only_first), list(only_second)):
            matches[line].append(match)
        respelt = [matches[line].pop() if matches.get(line) else line for line in lines]
        return compare(answer, b"".join(line + b"\n" for line in respelt))

    def _matches(self, first: list[bytes], second: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """Pairs of lines, one of `second` and one of `first`, that count as the same record."""
        waiting = self._ranked(first)[::-1]  # Taking from the end is quick.
        for shape, line in self._ranked(second):
            # A waiting line that ranks far before this one can have no match any more.
            while len(waiting) > NEARBY // 2 and waiting[-(NEARBY // 2)][0].rank < shape.rank:
                waiting.pop()
            for place in reversed(range(max(0, len(waiting) - NEARBY), len(waiting))):
                if self._agree(waiting[place][0], shape):
                    yield line, waiting.pop(place)[1]
                    break

    def _ranked(self, lines: list[bytes]) -> list[tuple[Shape, bytes]]:
        return sorted(((self._shape(line), line) for line in lines), key=lambda pair: pair[0].rank)

    def _shape(self, line: bytes) -> Shape:
        self.check_the_time()
        text = line.decode()
        key, tab, value = text.partition("\t")
        if not tab:
            return Shape.of(in_one_spelling(key, self.any_order))
        return Shape.of(f"{in_one_spelling(key, False)}\t{in_one_spelling(value, self.any_order)}")

    def _agree(self, one: Shape, other: Shape) -> bool:
        return one.words == other.words and all(map(self._is_close, one.numbers, other.numbers))

    def _is_close(self, one: str, other: str) -> bool:
        """Whether two numbers are within the tolerance, or one step of a fraction's last digit."""
        if one == other or {one, other} == {"0", "-0"}:
            return True
        if _is_whole(one) and _is_whole(other):
            return bool(self.tolerance and same(float(one), float(other), self.tolerance))
        steps = sorted([_last_place(one), _last_place(other)])
        # awk prints a whole number in full, and its neighbours to six digits.
        step = steps[1] if steps[1] > 1 else steps[0]
        is_one_step = abs(float(one) - float(other)) <= 1.01 * step
        return is_one_step or same(float(one), float(other), self.tolerance or TOLERANCE)


def records_of(output: bytes) -> list[str]:
    """Each line of an output as text, without the white space at its end."""
    return [line.decode(errors="backslashreplace").rstrip() for line in output.splitlines()]


def _is_whole(number: str) -> bool:
    return number.lstrip("-").isdigit()


def _last_place(number: str) -> float:
    """What one step in a number's last digit is worth: 0.01 for 12.34."""
    digits, _, exponent = number.lower().partition("e")
    return float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")


def in_one_spelling(text: str, any_order: bool) -> str:
    """The text with each dict and set in it sorted, and with `any_order` each list too."""
    if not (any_order or "{" in text):
        return text
    if "\t" in text:
        return _joined([in_one_spelling(field, any_order) for field in text.split("\t")], any_order)
    with suppress(*_NOT_A_VALUE):
        return _spelt(_value_of(text), any_order)
    if inner := _BRACKETS.search(text):  # As in `north,{...}` or `Counter({...})`.
        with suppress(*_NOT_A_VALUE):
            value = _spelt(_value_of(inner[0]), any_order)
            return text[: inner.start()] + value + text[inner.end() :]
    return _joined(_LIST_SEPARATORS.split(text), any_order) if any_order else text


def _value_of(text: str) -> Any:
    with suppress(ValueError):
        return json.loads(text, parse_float=Decimal)  # A Decimal keeps the zeros at its end.
    if not text.startswith(("[", "{", "(", "'")):
        raise ValueError("plain text")
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)


def _spelt(value: Any, any_order: bool) -> str:
    if isinstance(value, dict):
        items = [f"{key}: {_spelt(item, any_order)}" for key, item in value.items()]
        return "{" + ", ".join(sorted(items)) + "}"
    if isinstance(value, set | list | tuple):
        items = [_spelt(item, any_order) for item in value]
        return "[" + _joined(items, any_order or isinstance(value, set)) + "]"
    if isinstance(value, str):
        return '"' + in_one_spelling(value, any_order) + '"'
    return str(value)


def _joined(items: list[str], is_unordered: bool) -> str:
    if is_unordered and len(items) > 1:
        items = sorted(items, key=lambda item: Shape.of(item).rank)
    return ", ".join(items)
