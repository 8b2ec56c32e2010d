"""What a user may choose about an audit. The command line reads the defaults from here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    any_order: bool = False  # whether the items in a list may come in any order
    in_order: bool = False  # whether the records must come in the same order
    tolerance: float | None = None  # the share by which two numbers may differ
    seconds: float = 60  # the most that the audit may take
    memory: int = 1024  # the most megabytes that one task may hold
