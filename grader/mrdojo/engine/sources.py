"""Finds the files that belong to a job, by reading its code and never running it."""

import ast
import os
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

from mrdojo.errors import UserError

MAX_FILES = 200
MAX_BYTES = 16 << 20
MAX_CODE_BYTES = 1 << 20


class JobTooLarge(UserError):
    pass


def job_files(script: Path, leave_out: Collection[str] = ()) -> dict[str, bytes]:
    """The script, and whatever beside it the code imports or names, by relative path."""
    folder = script.parent
    found: dict[str, bytes] = {}
    unread, room = [script], MAX_BYTES
    while unread:
        path = unread.pop()
        name = path.relative_to(folder).as_posix()
        if name in found or (name in leave_out and path != script):
            continue
        size = path.stat().st_size
        is_code = path == script or path.suffix == ".py"
        if size > room or len(found) == MAX_FILES or (is_code and size > MAX_CODE_BYTES):
            raise JobTooLarge(
                f"{name}: a job and the files that it names are limited to {MAX_FILES} files, "
                f"{MAX_BYTES >> 20} MB in all, and {MAX_CODE_BYTES >> 20} MB for a file of code"
            )
        room -= size
        found[name] = path.read_bytes()
        if is_code:
            for mention in sorted(set(_mentions(found[name]))):
                unread += _files_named(folder, mention)
    return found


def parsed(source: bytes | str) -> ast.Module | None:
    """The syntax tree, or None for code that Python would refuse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _mentions(source: bytes) -> Iterator[str]:
    tree = parsed(source)
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value.partition("#")[0].removeprefix("./").rstrip("/")


def _files_named(folder: Path, mention: str) -> Iterator[Path]:
    parts = mention.split("/")
    if not mention.isprintable() or any(p[:1] in ("", ".") or ":" in p or "\\" in p for p in parts):
        return
    for path in (folder / mention, folder / f"{mention}.py"):
        if os.path.isfile(path):
            yield path
        elif os.path.isdir(path):
            for parent, subfolders, names in os.walk(path):
                subfolders[:] = [name for name in subfolders if not name.startswith((".", "__py"))]
                yield from filter(os.path.isfile, (Path(parent, name) for name in names))
