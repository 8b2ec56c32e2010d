"""Reads the files that an author wrote."""

from pathlib import Path
from typing import TypeVar

import msgspec

from mrdojo.catalog import CONTENT, PACKAGE
from mrdojo.errors import UserError
from mrdojo.job.files import read_lines

T = TypeVar("T")


def read_text(path: Path) -> str:
    """A file that an author wrote, however it was saved, with LF for its line ends."""
    # The kit's own are UTF-8, and every command would pay to find out.
    if any(map(path.is_relative_to, (PACKAGE, CONTENT / "challenges", CONTENT / "datasets"))):
        return path.read_text(encoding="utf-8-sig")
    return "".join(f"{line}\n" for line in read_lines(path))


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        return msgspec.toml.decode(read_text(path), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path}: {error}") from None
