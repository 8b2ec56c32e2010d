"""Shapes of value, from which a challenge's plot.py and lookup.py pick the one they expect."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mrdojo.errors import UserError
from mrdojo.outputs.records import quoted

# Far beyond any real count, yet small enough to sum and square as a float.
LARGEST = 1e100


class Shape(NamedTuple):
    description: str
    fits: Callable[[Any], bool]


def require(shape: Shape, records: Mapping[str, Any]) -> None:
    """Stop at the first record whose value has another shape."""
    for key, value in records.items():
        if not shape.fits(value):
            raise UserError(
                f"the value of {quoted(key)} is {quoted(json.dumps(value, ensure_ascii=False))}, "
                f"but should be {shape.description}. Is this the output of another challenge?"
            )


def _is_whole(value: Any) -> bool:
    return type(value) is int and 0 <= value < LARGEST


def _is_count(value: Any) -> bool:
    return _is_whole(value) and value > 0


def _is_weight(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < LARGEST


def _is_fraction(value: Any) -> bool:
    """A sum of floats may come out a little over 1."""
    return _is_weight(value) and value < 1.001


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _pairs(first: Callable[[Any], bool], second: Callable[[Any], bool]) -> Callable[[Any], bool]:
    def fits(value: Any) -> bool:
        return (
            isinstance(value, list | tuple)
            and len(value) > 0
            and all(_is_pair(pair) and first(pair[0]) and second(pair[1]) for pair in value)
        )

    return fits


def _is_index_entry(value: Any) -> bool:
    return _is_pair(value) and _is_count(value[0]) and POSTINGS.fits(value[1])


def _is_gap(value: Any) -> bool:
    return _is_pair(value) and _is_count(value[0]) and _is_whole(value[1])


COUNT = Shape("a count of 1 or more", _is_count)
FRACTION = Shape("a number from 0 to 1", _is_fraction)
STEPS = Shape("a number of steps", _is_whole)
POSTINGS = Shape("[[docno, occurrences], ...]", _pairs(_is_whole, _is_count))
WEIGHTS = Shape("[[docno, weight], ...]", _pairs(_is_whole, _is_weight))
INDEX_ENTRY = Shape("[df, [[docno, tf], ...]]", _is_index_entry)
HISTOGRAM = Shape("[[tf, lines], ...]", _pairs(_is_count, _is_count))
GROUP = Shape("[[phrase, count], ...]", _pairs(_is_text, _is_whole))
GAP = Shape("[gap, docno]", _is_gap)
