"""The shipped data sets, by name."""

import os
import tomllib
from functools import cache
from pathlib import Path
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
