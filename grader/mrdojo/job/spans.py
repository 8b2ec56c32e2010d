"""Options such as `-k2,2nr`, with which Hadoop partitions or sorts by some fields of a key."""

import re
from decimal import Decimal
from typing import NamedTuple

_OPTION = re.compile(
    r"\s*-(?:(?P<all>[nr]+)|k\s*(?P<field>[1-9]\d*)(?:\.(?P<char>[1-9]\d*))?(?P<flags>[nr]*)"
    r"(?:,(?P<end_field>[1-9]\d*)(?:\.(?P<end_char>\d+))?(?P<end_flags>[nr]*))?)\s*"
)
# Unlike sort(1), Hadoop skips no blanks: " 12" counts as 0, and sorts by its first character.
_NUMBER = re.compile(r"-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)")
_MIRROR = {code: 255 - code for code in range(256)}


class Span(NamedTuple):
    """One -k option. Fields and characters count from 1; an end of 0 means the last."""

    field: int = 1
    char: int = 1
    end_field: int = 0
    end_char: int = 0
    flags: str = ""

    def of(self, key: str, separator: str) -> str:
        fields = key.split(separator)
        chosen = fields[self.field - 1 : self.end_field or None]
        text = separator.join(chosen)
        if chosen and self.end_char and self.end_field <= len(fields):
            rest = separator.join(fields[self.field - 1 :])
            text = rest[: len(text) - len(chosen[-1]) + self.end_char]
        return text[self.char - 1 :]

    def rank(self, key: str, separator: str) -> tuple[Decimal, int] | str:
        text = self.of(key, separator)
        if "n" in self.flags:
            digits = _NUMBER.match(text)
            number = Decimal(digits[0] if digits else 0)
            first = ord(text[0]) if text and not digits else 0
            return (number.copy_negate(), -first) if "r" in self.flags else (number, first)
        # The terminator puts a prefix after the longer text.
        return text.translate(_MIRROR) + "\u0100" if "r" in self.flags else text


def parse(options: str) -> list[Span]:
    """The spans of options such as `-k1,1 -k2,2nr`. Raises ValueError for anything else."""
    if _OPTION.sub("", options).strip():
        raise ValueError(f"the key-field options {options!r}")
    found = list(_OPTION.finditer(options))
    shared_flags = "".join(option["all"] or "" for option in found)
    spans = [
        Span(
            int(option["field"]),
            int(option["char"] or 1),
            int(option["end_field"] or 0),
            int(option["end_char"] or 0),
            option["flags"] + (option["end_flags"] or "") or shared_flags,
        )
        for option in found
        if option["field"]
    ]
    return spans or [Span(flags=shared_flags)]
