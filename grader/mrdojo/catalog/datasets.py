"""The shipped data sets, by name."""

import os
import tomllib
from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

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


class Speech(NamedTuple):
    year: int
    president: str
    offset: int

    def __str__(self) -> str:
        return f"{self.president}, {self.year}"


@cache
def speeches() -> list[Speech]:
    """The inaugural addresses, in order."""
    lines = path_of("speeches").read_text(encoding="utf-8").splitlines()
    _, *rows = (line.split("\t") for line in lines)
    return [Speech(int(year), president, int(offset)) for year, president, offset in rows]


def speech_at(docno: int) -> Speech:
    """The address that holds a line of the inaugural corpus."""
    return speeches()[bisect_right(speeches(), docno, key=lambda speech: speech.offset) - 1]
