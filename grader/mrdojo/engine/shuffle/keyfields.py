"""Where Hadoop Streaming finds the key in a line, and how it partitions and sorts by its fields."""

from collections.abc import Callable
from operator import eq
from typing import Any

from mrdojo.engine.messages import KeyRules
from mrdojo.job.spans import Span, parse


def keys_of(lines: list[str], separator: str, key_fields: int) -> list[str]:
    """Each line's key. A line with too few separators is all key, and its value is empty."""
    if key_fields == 1:
        return [line.partition(separator)[0] for line in lines]
    return [separator.join(line.split(separator)[:key_fields]) for line in lines]


def rejoined(lines: list[str], keys: list[str], old: str, new: str) -> list[str]:
    """The lines with the new separator after each key, even where the value is empty."""
    if old == new and not any(map(eq, keys, lines)):
        return lines
    return [key + new + line[len(key) + len(old) :] for key, line in zip(keys, lines, strict=True)]


def partition_text(rules: KeyRules) -> Callable[[str], str] | None:
    """The part of a key that picks its reducer; None for all of it."""
    if not rules.partition_options:
        return None
    spans, separator = parse(rules.partition_options), rules.field_separator
    if spans == [Span(end_field=1)]:
        return lambda key: key.partition(separator)[0]
    return lambda key: "".join([span.of(key, separator) for span in spans])


def sort_key(rules: KeyRules) -> Callable[[str], Any] | None:
    """What keys sort by; None for their bytes. Keys tie if the chosen fields do."""
    if not rules.comparator_options:
        return None
    spans, separator = parse(rules.comparator_options), rules.field_separator
    return lambda key: [span.rank(key, separator) for span in spans]


def ranks(keys: list[str], rules: KeyRules) -> list[Any]:
    rank = sort_key(rules)
    return list(map(rank, keys)) if rank else keys
