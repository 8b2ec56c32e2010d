"""The shipped data sets, by name. All that is known of one is declared in datasets.toml."""

import os
import tomllib
from bisect import bisect_right
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mrdojo.catalog import CONTENT

FOLDER = CONTENT / "datasets"


@cache
def manifest() -> dict[str, dict[str, Any]]:
    """Each data set's entry in datasets.toml."""
    return tomllib.loads((FOLDER / "datasets.toml").read_text(encoding="utf-8"))


def path_of(name: str) -> Path:
    """The file of a shipped data set."""
    return FOLDER / str(manifest()[name]["file"])


def resolve(name: str) -> str:
    """A data set's file if `name` names one and nothing on disk; otherwise `name`."""
    return str(path_of(name)) if name in manifest() and not os.path.exists(name) else name


def default_text() -> str:
    """The data set that an output is taken to come from, unless the user names another text."""
    return next(name for name, entry in manifest().items() if entry.get("default_text"))


class Section(SimpleNamespace):
    """A stretch of a text, such as one speech. Each column of its table is an attribute."""

    label: str
    offset: int  # the docno of its first line

    def __str__(self) -> str:
        return self.label

    def __hash__(self) -> int:  # type: ignore[override]
        return self.offset


@cache
def sections(name: str) -> list[Section]:
    """The sections that a data set declares, in order."""
    declared = manifest()[name]["sections"]
    header, *rows = path_of(declared["table"]).read_text(encoding="utf-8").splitlines()
    found = []
    for row in rows:
        cells = [int(cell) if cell.isdecimal() else cell for cell in row.split("\t")]
        columns = dict(zip(header.split("\t"), cells, strict=True))
        found.append(Section(label=declared["label"].format(**columns), **columns))
    return found


def section_at(name: str, docno: int) -> Section:
    """The section that holds a line of a data set."""
    begun = bisect_right(sections(name), docno, key=lambda section: section.offset)
    return sections(name)[begun - 1]


def speeches() -> list[Section]:
    """The sections of the default text, under the name by which challenges know them."""
    return sections(default_text())


def speech_at(docno: int) -> Section:
    return section_at(default_text(), docno)
