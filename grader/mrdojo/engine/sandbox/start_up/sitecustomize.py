"""Keeps Python code from changing the user's files, on a system that has no Landlock.

Python runs a module of this name as it starts. So with this folder on PYTHONPATH, the guard reaches
each Python program that an audited job starts. That Python may be old and may not have mrdojo, so
this file uses only the standard library, and nothing else lies in its folder.
"""

from __future__ import annotations

import errno
import os
import sys
from typing import Any

FOLDER_VARIABLE = "MRDOJO_WRITABLE_FOLDER"
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_NO_FOLDER = -1
# For each act that changes files, how many of its first arguments are their paths.
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.utime"), 1),
    **dict.fromkeys(("os.chmod", "os.chown", "os.chflags", "os.setxattr", "os.removexattr"), 1),
    "sqlite3.connect": 1,
    "os.rename": 2,
}


def changed_paths(event: str, args: tuple[Any, ...]) -> list[str]:
    """The files that an act would change. Python reports each act to its audit hooks first."""
    if event in ("open", "os.truncate") and isinstance(args[0], int):
        return []  # That file was checked when it was opened.
    is_writing = event == "open" and args[2] & WRITING_FLAGS
    paths = args[: 1 if is_writing else _CHANGES.get(event, 0)]
    names = [str(path) if isinstance(path, int) else os.fsdecode(path) for path in paths]
    return [name for name in names if name not in (os.devnull, ":memory:")]


def refuse_changes_outside(folder: str) -> None:
    """From now on, a change to any other file fails in this process as it would under Landlock."""
    inside = os.path.join(os.path.realpath(folder), "")

    def hook(event: str, args: tuple[Any, ...]) -> None:
        # rmtree removes files by their names in an open folder, so its own path is checked instead.
        if event in ("os.remove", "os.rmdir") and args[1] != _NO_FOLDER:
            return
        paths = [os.fsdecode(args[0])] if event == "shutil.rmtree" else changed_paths(event, args)
        for path in paths:
            if not (path.startswith("/dev/") or os.path.realpath(path).startswith(inside)):
                raise PermissionError(errno.EACCES, "Permission denied", path)

    sys.addaudithook(hook)


def _run_the_systems_own() -> None:
    """This module hides any other of its name, and Homebrew's Python needs its own."""
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    other_folders = [path for path in sys.path if path != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("sitecustomize", other_folders)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    refuse_changes_outside(os.environ[FOLDER_VARIABLE])
    _run_the_systems_own()
