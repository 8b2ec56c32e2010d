"""A job's code as text, for comparing it and for showing it on a page."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from textwrap import dedent

MOST_LINES, LONGEST_LINE = 400, 300  # shown for one job, so that a huge file makes no huge page
LINES_AROUND = 2  # shown on each side of a marked line

Place = tuple[str, int]  # a file's name and a line's number


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    marked: bool


@dataclass(frozen=True)
class Listing:
    file: str
    lines: list[Line]
    left_out: int


def code_in(files: Mapping[str, bytes]) -> dict[str, str]:
    """The Python files of a job, read as Python reads them. One that is not text is left out."""
    code = {}
    for name, content in files.items():
        if name.endswith(".py"):
            with suppress(SyntaxError, ValueError, LookupError):
                code[name] = decode_source(b"\n".join(content.splitlines()))
    return code


def listings(code: Mapping[str, str], marked: Collection[Place] = ()) -> list[Listing]:
    """Each file with numbered lines. A long job is cut short."""
    room = MOST_LINES
    shown = []
    for file, source in code.items():
        texts = source.split("\n")
        lines = [_line(file, number, text, marked) for number, text in enumerate(texts[:room], 1)]
        shown.append(Listing(file, lines, len(texts) - len(lines)))
        room -= len(lines)
    return shown


def excerpt(code: Mapping[str, str], place: Place) -> Listing | None:
    """One marked line with its neighbours, or None if the job has no such line."""
    file, wanted = place
    texts = code.get(file, "").split("\n")
    if file not in code or not 1 <= wanted <= len(texts):
        return None
    numbers = range(max(1, wanted - LINES_AROUND), min(len(texts), wanted + LINES_AROUND) + 1)
    # Without the indentation that they share, more of each line fits on a phone.
    around = dedent("\n".join(texts[number - 1] for number in numbers)).split("\n")
    lines = [_line(file, *numbered, [place]) for numbered in zip(numbers, around, strict=True)]
    return Listing(file, lines, left_out=0)


def _line(file: str, number: int, text: str, marked: Collection[Place]) -> Line:
    if len(text) > LONGEST_LINE:
        text = text[:LONGEST_LINE] + "..."
    return Line(number, text, (file, number) in marked)
