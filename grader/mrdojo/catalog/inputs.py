"""The kinds of input that a challenge can have, and how an input of each kind gets simpler."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mrdojo.catalog.cases import Case, Option, lines_of, text_of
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
    # For lines that refer to one another: makes what is left of a file's lines agree again.
    repair: Callable[[list[str]], Iterable[str]] | None = None
    # For an option whose default is harder to follow by hand than some other value.
    simplest_options: tuple[tuple[str, Option], ...] = ()

    def repaired(self, case: Case) -> Case:
        """The case, made valid again after lines were taken out of it or changed."""
        if not self.repair:
            return case
        files = {}
        for name, text in case.files.items():
            lines = list(self.repair(lines_of(text)))
            files[name] = text if lines == lines_of(text) else text_of(lines)
        return replace(case, files=files)


KINDS: dict[InputName | None, InputKind] = {
    "prose": InputKind(is_prose=True, simpler_lines=_fewer_words),
    "table": InputKind(lines_at_top=1, has_header=True),
    "lines": InputKind(),
    # When nobody has said what the input is, its first line may be a header.
    None: InputKind(lines_at_top=1),
}
