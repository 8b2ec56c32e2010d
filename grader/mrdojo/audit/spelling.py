"""Takes a record's text apart, whether it is JSON, Python's own spelling of a value, or plain."""

import ast
import json
import re
import warnings
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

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
