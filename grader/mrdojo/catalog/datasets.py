"""Data sets by name: the shipped ones, and a course's own.

Both kinds lie in a folder `datasets/` beside `challenges/`, and are declared in its datasets.toml.
"""

import os
import tomllib
from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from mrdojo.catalog import CONTENT
from mrdojo.catalog.reading import read_toml
from mrdojo.errors import UserError

FOLDER = CONTENT / "datasets"
MANIFEST = "datasets.toml"


class Entry(msgspec.Struct):
    """A course's own data set. Any other field, such as `source`, is for people to read."""

    file: str


@cache
def manifest() -> dict[str, dict[str, Any]]:
    """Each data set's entry in datasets.toml."""
    return tomllib.loads((FOLDER / MANIFEST).read_text(encoding="utf-8"))


def path_of(name: str) -> Path:
    """The file of a shipped data set."""
    return FOLDER / str(manifest()[name]["file"])


def shipped() -> dict[str, Path]:
    return {name: path_of(name) for name in manifest()}


def folder_beside(challenge_folder: Path) -> Path:
    return challenge_folder.parent.parent / FOLDER.name


def own_in(folder: Path) -> dict[str, Path]:
    """The file of each data set that a course declares in this folder."""
    if folder == FOLDER or not (folder / MANIFEST).is_file():
        return {}
    found = {}
    for name, entry in read_toml(folder / MANIFEST, dict[str, Entry]).items():
        found[name] = folder / entry.file
        if found[name].name != entry.file or not found[name].is_file():
            raise UserError(f"{folder / MANIFEST}: there is no file {entry.file} in this folder")
    return found


def resolve(name: str, own: Mapping[str, Path] | None = None) -> str:
    """A data set's file if `name` names one and nothing on disk; otherwise `name`."""
    return name if os.path.exists(name) else str({**shipped(), **(own or {})}.get(name, name))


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
