"""Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator."""

from collections.abc import Callable
from typing import Any

from mrdojo.engine.messages import KeyRules
from mrdojo.job.spans import Span, parse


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
