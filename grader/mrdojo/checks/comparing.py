"""Reads a job's output, and sets it beside the right answer."""

import json
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mrdojo.catalog.cases import Records

TOLERANCE = 1e-9
MAX_NESTING = 30


def same(expected: Any, actual: Any) -> bool:
    """Equal as JSON, where a count must be an integer and a fraction may be a little off."""
    if isinstance(expected, float):
        return (
            type(actual) in (int, float)
            and abs(actual) < 1e300
            and math.isclose(expected, actual, rel_tol=0, abs_tol=TOLERANCE)
        )
    if isinstance(expected, list | tuple):
        alike = isinstance(actual, list) and len(expected) == len(actual)
        return alike and all(map(same, expected, actual))
    if isinstance(expected, dict):
        alike = isinstance(actual, dict) and expected.keys() == actual.keys()
        return alike and all(same(value, actual[key]) for key, value in expected.items())
    return type(expected) is type(actual) and bool(expected == actual)


@dataclass
class Answer:
    """The model's records."""

    records: Records

    @cached_property
    def lines(self) -> dict[bytes, Any]:
        """Each record as it is usually written, with its key. Such a line needs no parsing."""
        dumps = json.JSONEncoder().encode
        return {f"{dumps(k)}\t{dumps(v)}".encode(): k for k, v in self.records.items()}

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.lines))


@dataclass
class Comparison:
    actual: Records = field(default_factory=dict)
    missing: list[Any] = field(default_factory=list)
    different: list[Any] = field(default_factory=list)
    extra: list[tuple[Any, Any]] = field(default_factory=list)
    repeated: list[tuple[Any, Any]] = field(default_factory=list)
    malformed: str | None = None  # the first line that is not a record

    @property
    def matches(self) -> bool:
        wrong = self.missing or self.different or self.extra or self.repeated
        return not wrong and self.malformed is None


def compare(answer: Answer, output: bytes) -> Comparison:
    expected = answer.records
    # Far more than the answer is wrong whatever it holds, so the rest need not be read.
    room = 10 * answer.size + (1 << 20)
    lines = output[:room].splitlines()[: -1 if len(output) > room else None]
    usual = answer.lines
    if len(output) <= room and len(lines) == len(usual) and usual.keys() == set(lines):
        return Comparison(expected)
    found = Comparison()
    for line in lines:
        if line in usual and (name := usual[line]) not in found.actual:
            found.actual[name] = expected[name]
            continue
        try:
            key, value = map(json.loads, line.decode().split("\t"))
            if _too_deep([key, value]):
                raise RecursionError
        except (ValueError, RecursionError):
            found.malformed = line[:200].decode(errors="replace")
            return found
        name = _hashable(key)
        if name in found.actual:
            found.repeated.append((key, value))
            continue
        found.actual[name] = value
        if name not in expected:
            found.extra.append((key, value))
        elif not same(expected[name], value):
            found.different.append(name)
    if len(output) > room and not (found.extra or found.repeated):
        found.malformed = f"... {len(output):,} bytes of output, for an answer of {answer.size:,}"
    found.missing = [key for key in expected if key not in found.actual]
    return found


def _too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_NESTING):
        nests = [item for item in level if isinstance(item, list | dict)]
        if not nests:
            return False
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    return True


def _hashable(key: Any) -> Any:
    """A list key as a tuple, which is how a model writes one."""
    if isinstance(key, list):
        return tuple(map(_hashable, key))
    return tuple(sorted(map(str, key.items()))) if isinstance(key, dict) else key
