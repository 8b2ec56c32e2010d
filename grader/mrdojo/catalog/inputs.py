"""The kinds of input that a challenge can have, and how an input of each kind gets simpler."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from mrdojo.job import words

InputName = Literal["prose", "table", "lines"]


def _leave_whole(line: str) -> Iterator[str]:
    yield from ()


def _fewer_words(line: str) -> Iterator[str]:
    """The line as plain words, and then without ever shorter stretches of it."""
    if (plain := " ".join(words(line))) != line:
        yield plain
    parts = line.split(" ")
    length = len(parts)
    while length > 1:
        length = (length + 1) // 2
        for start in range(0, len(parts), length):
            yield " ".join(parts[:start] + parts[start + length :])


@dataclass(frozen=True)
class InputKind:
    """What the checks may do to an input. Any line may be taken out, except those at the top."""

    lines_at_top: int = 0  # of each file, which stay where they are
    has_header: bool = False  # whether every file must start with those lines
    is_prose: bool = False
    simpler_lines: Callable[[str], Iterator[str]] = _leave_whole


KINDS: dict[InputName | None, InputKind] = {
    "prose": InputKind(is_prose=True, simpler_lines=_fewer_words),
    "table": InputKind(lines_at_top=1, has_header=True),
    "lines": InputKind(),
    # When nobody has said what the input is, its first line may be a header.
    None: InputKind(lines_at_top=1),
}
