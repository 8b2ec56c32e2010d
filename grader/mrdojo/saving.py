"""Files that appear whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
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
    with _writing(path):
        draft.touch(exist_ok=False)
    try:
        yield draft
        with _writing(path):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, content: bytes) -> None:
    """Write a whole file, making its folder if need be."""
    save_all({path: content})


def save_all(files: Mapping[Path, bytes]) -> None:
    """Write every file beside its place first, so that a full disk replaces none of them."""
    with ExitStack() as drafts:
        # The stack is undone from its top, so this puts the files in place in the order given.
        for path, content in reversed(list(files.items())):
            with _writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts.enter_context(replacing(path)).write_bytes(content)


def remove(path: Path) -> None:
    with _writing(path):
        path.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The command ends quietly when its reader has gone.
    except OSError as error:
        advice = ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = ". Nothing that was saved is lost. Make room, and run this again"
        elif isinstance(error, PermissionError) and path.is_file():
            advice = ". If it is open in Excel or another program, close it and run this again"
        raise UserError(f"{path}: cannot be written: {error.strerror}{advice}") from None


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
