"""Text that is safe to show."""

import re

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text with escape codes and other controls spelt out; tabs and newlines stay."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
