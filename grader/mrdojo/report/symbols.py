"""The sign that goes beside a check in the terminal."""

from click import style

_MARKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "skipped": ("·", "bright_black")}


def mark(status: str) -> str:
    symbol, colour = _MARKS[status]
    return style(symbol, fg=colour)
