"""Text that is safe to show, and the marks that go beside it."""

import re

from click import style

_MARKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "skipped": ("·", "bright_black")}
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text with escape codes and other controls spelt out; tabs and newlines stay."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def mark(status: str) -> str:
    symbol, colour = _MARKS[status]
    return style(symbol, fg=colour)
