"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mrdojo.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new empty file beside `path`, which takes its place if the block ends without error."""
    if path.is_dir():
        raise UserError(f"{path}: is a folder; name a file")
    if path.exists() and not path.is_file():
        yield path  # A device or pipe must be written to, never replaced.
        return
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise UserError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, content: bytes) -> None:
    """Write a whole file, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)


def refuse_unless_a_page(path: Path) -> None:
    """A page may replace an earlier page, but never a job, its input or anything else."""
    if path.is_file():
        with open(path, "rb") as existing:
            start = existing.read(100).lstrip().lower()
        if start and not start.startswith(b"<!doctype html"):
            raise UserError(f"{path}: this file is not a page, so the page cannot replace it")


def create_missing(root: Path, files: Mapping[str, bytes]) -> int:
    """Write those of the files that do not exist, and return how many that was."""
    missing = {name: data for name, data in files.items() if not os.path.lexists(root / name)}
    for name, content in missing.items():
        save(root / name, content)
    return len(missing)
