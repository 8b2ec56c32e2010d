"""An input for a job: its files and its options."""

import csv
import inspect
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from mrdojo.catalog import datasets
from mrdojo.engine.runners.graded import Inputs
from mrdojo.errors import UserError
from mrdojo.job.files import BOM, file_chunks, line_starts, text_lines

Records = dict[Any, Any]
Option = str | int | float | bool


def text_of(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def as_text(data: bytes) -> str:
    """Any bytes as a case's text. Those that are not UTF-8 come back from `as_bytes` unharmed."""
    return data.decode(errors="surrogateescape")


def lines_of(text: str) -> list[str]:
    return [as_text(line).lstrip(BOM) for line in as_bytes(text).splitlines()]


def dataset(name: str) -> str:
    """The text of a data set: one of the course whose challenge asks for it, or a shipped one."""
    known = datasets.shipped()
    if folder := _calling_challenge():
        known |= datasets.own_in(datasets.folder_beside(folder))
    if name not in known:
        raise UserError(
            f"there is no data set {name!r}. Choose from {', '.join(known)}, or declare it in "
            f"datasets/{datasets.MANIFEST}, where datasets/ lies beside challenges/"
        )
    return _text_in(known[name])


def _calling_challenge() -> Path | None:
    """The folder of the challenge whose model or test is running."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        folder = Path(frame.f_code.co_filename).parent
        if folder.name == "secret":
            return folder.parent
        if (folder / "challenge.toml").is_file():
            return folder
    return None


@cache
def _text_in(path: Path) -> str:
    data = b"".join(file_chunks(path))
    text_lines(data, 0, str(path))  # It refuses what a job could not read, and says why.
    return data.decode()


@dataclass
class Case:
    """Options are named without their dashes. True is a flag; a side file is given as its text."""

    files: dict[str, str]
    options: dict[str, Option] = field(default_factory=dict)
    side_files: dict[str, str] = field(default_factory=dict)
    first_docno: int = 0  # as if this many bytes of other input came first

    @classmethod
    def of(cls, *lines: str, **options: Option | list[str]) -> Self:
        """One input file of these lines. An option that is a list becomes a side file of lines."""
        return cls({"input.txt": text_of(lines)}).with_options(**options)

    def with_options(self, **options: Option | list[str]) -> Self:
        named = {name.replace("_", "-"): value for name, value in options.items()}
        plain = {name: value for name, value in named.items() if not isinstance(value, list)}
        sides = {name: text_of(value) for name, value in named.items() if isinstance(value, list)}
        return replace(self, options=self.options | plain, side_files=self.side_files | sides)

    def documents(self) -> Iterator[tuple[int, str]]:
        """Every (docno, line), as a LineJob's mapper gets them."""
        return ((docno, line) for _, docno, line in self.documents_by_file())

    def documents_by_file(self) -> Iterator[tuple[str, int, str]]:
        first = self.first_docno
        for name, text in self.files.items():
            data = as_bytes(text)
            for docno, line in zip(line_starts(data, first), lines_of(text), strict=False):
                yield name, docno, line
            first += len(data)

    def rows(self, delimiter: str = ",") -> Iterator[dict[str, str]]:
        """Every row of a table, by the names in its file's header. An empty line is no row."""
        for text in self.files.values():
            yield from csv.DictReader(filter(None, lines_of(text)), delimiter=delimiter)

    def side_lines(self, option: str) -> list[str]:
        return lines_of(self.side_files[option])

    def inputs(self) -> Inputs:
        # In a subfolder, so that a job finds one by its bare name only if it declares it.
        sides = {option: f"given/{option}.txt" for option in self.side_files}
        args = []
        for name, value in (self.options | sides).items():
            if value is not False:
                args += [f"--{name}"] if value is True else [f"--{name}", str(value)]
        return Inputs(
            {name: as_bytes(text) for name, text in self.files.items()},
            args,
            {sides[option]: text.encode() for option, text in self.side_files.items()},
            self.first_docno,
        )

    @property
    def size(self) -> int:
        """The number of characters in all of its files."""
        return sum(map(len, [*self.files.values(), *self.side_files.values()]))

    @property
    def identity(self) -> tuple[object, ...]:
        parts = self.files, self.options, self.side_files
        return self.first_docno, *(tuple(part.items()) for part in parts)


def line_count(case: Case) -> int:
    return sum(len(as_bytes(text).splitlines()) for text in case.files.values())
