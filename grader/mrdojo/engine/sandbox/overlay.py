"""Lets a program write wherever it likes, while the user's files stay exactly as they are.

Python's file functions are replaced. Whatever the program writes goes to a **copy** of that path,
in a folder of our own, and whatever it removes is only noted. It reads the copy if there is one,
so it sees its own changes. `write_guard.py` refuses whatever gets past these functions.
"""

import builtins
import bz2
import errno
import io
import os
import shutil
import stat
import threading
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import IO, Any, Self
from weakref import WeakSet

from mrdojo.engine.sandbox.start_up.sitecustomize import WRITING_FLAGS

_READERS = ("stat", "lstat", "access", "readlink", "listxattr", "getxattr", "statvfs")
_CHANGERS = ("chmod", "chown", "utime", "truncate", "setxattr", "removexattr")


def is_under(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def _error(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


class Overlay:
    """Paths under `scratch` are the program's own, and are used as they are."""

    def __init__(self, scratch: str) -> None:
        self.scratch = os.path.realpath(scratch)
        self.copies = os.path.join(self.scratch, "copies")
        self.on_writing: Callable[[str], None] = lambda path: None
        self._removed: set[str] = set()  # The user's files at or under these are hidden.
        self._open_files: WeakSet[IO[Any]] = WeakSet()
        self._thread = threading.local()
        os.mkdir(self.copies)

    def install(self) -> None:
        """Replace the functions, for the rest of this process's life."""
        handlers: list[tuple[Any, str, Callable[..., Any]]] = [
            *((os, name, self._read) for name in _READERS),
            *((os, name, self._change) for name in _CHANGERS),
            *((os, name, self._make) for name in ("mkdir", "mkfifo", "mknod")),
            *((os, name, self._remove_file) for name in ("remove", "unlink")),
            *((os, name, self._rename) for name in ("rename", "replace")),
            (builtins, "open", self._open),
            (io, "open", self._open),
            (bz2, "_builtin_open", self._open),
            (os, "open", self._open_descriptor),
            (os, "rmdir", self._remove_folder),
            (os, "listdir", lambda _, path: self._names_in(path)),
            (os, "scandir", lambda _, path: _Entries(path, self._names_in(path))),
            (os, "chdir", self._change_folder),
            (shutil, "rmtree", self._remove_tree),
        ]
        for owner, name, handler in handlers:
            if hasattr(owner, name):
                setattr(owner, name, self._redirected(getattr(owner, name), handler))
        getcwd = os.getcwd
        os.getcwd = lambda: self._original_of(getcwd())

    def is_copied(self, path: str) -> bool:
        """Whether what the program finds at this path is its own work."""
        return is_under(self._apart(lambda: self._found(path)), self.scratch)

    def written_files(self) -> list[str]:
        """The full path of each file that has a copy. What is still open is written out first."""
        for file in self._open_files:
            if not file.closed:
                file.flush()
        walk = self._apart(lambda: list(os.walk(self.copies)))
        copies = (os.path.join(folder, name) for folder, _, names in walk for name in names)
        return sorted(map(self._original_of, copies))

    def _redirected(self, original: Any, handler: Callable[..., Any]) -> Any:
        # Each task calls these on a folder of its own, so a short cut saves much time.
        are_plain_in_scratch = (self._read, self._make, self._remove_folder, self._change_folder)

        @wraps(original)
        def redirected(*args: Any, **named: Any) -> Any:
            if getattr(self._thread, "is_apart", False):
                return original(*args, **named)
            by_name = [named.pop(name) for name in ("file", "path", "src") if name in named]
            path, *others = [*by_name, *args] or ["."]
            has_a_folder = any(named[name] is not None for name in named if "dir_fd" in name)
            if has_a_folder or not isinstance(path, str | bytes | os.PathLike):
                return original(path, *others, **named)
            text = os.fsdecode(path)
            if handler in are_plain_in_scratch and self._is_in_scratch(text):
                return original(path, *others, **named)
            try:
                return self._apart(lambda: handler(original, text, *others, **named))
            except OSError as error:
                if error.filename:  # The program knows nothing of the copies.
                    error.filename = text
                raise

        # A class may keep `open` as an attribute, and it must not become a method there.
        return staticmethod(redirected)

    def _apart(self, work: Callable[[], Any]) -> Any:
        """Do this work with Python's own functions."""
        before, self._thread.is_apart = getattr(self._thread, "is_apart", False), True
        try:
            return work()
        finally:
            self._thread.is_apart = before

    # Where a path leads

    def _full(self, path: str, follows_link: bool = True) -> str:
        if not path:
            raise _error(errno.ENOENT, path)
        folder, name = os.path.split(self._original_of(os.path.abspath(path)))
        entry = os.path.join(os.path.realpath(folder), name)
        return os.path.realpath(entry) if follows_link and entry not in self._removed else entry

    def _is_in_scratch(self, path: str) -> bool:
        return is_under(path, self.scratch) and not is_under(path, self.copies) and ".." not in path

    def _copy_of(self, full: str) -> str:
        if is_under(full, self.scratch) or full == os.devnull:
            return full
        drive, rest = os.path.splitdrive(full)
        return os.path.join(self.copies, drive.rstrip(":"), rest.lstrip(os.sep))

    def _original_of(self, path: str) -> str:
        if not is_under(path, self.copies):
            return path
        rest = path[len(self.copies) + 1 :]
        return rest.replace(os.sep, ":" + os.sep, 1) if os.name == "nt" else os.sep + rest

    def _is_hidden(self, full: str) -> bool:
        return any(is_under(full, removed) for removed in self._removed)

    def _found(self, path: str) -> str:
        """The copy or the user's own file, whichever the program is to see."""
        for full in self._full(path, follows_link=False), self._full(path):
            if self._is_hidden(full) or os.path.isfile(self._copy_of(full)):
                return self._copy_of(full)
        entry = self._full(path, follows_link=False)
        return entry if os.path.exists(entry) else self._copy_of(full)

    def _place_for(self, full: str) -> str:
        """Where the copy goes. As for any new file, its folder must be there."""
        if not os.path.isdir(self._found(os.path.dirname(full))):
            raise _error(errno.ENOENT, full)
        os.makedirs(os.path.dirname(self._copy_of(full)), exist_ok=True)
        return self._copy_of(full)

    def _writable(self, path: str, keeps_content: bool = True) -> str:
        found, copy = self._found(path), self._place_for(self._full(path))
        if os.path.isdir(found):
            os.makedirs(copy, exist_ok=True)
        elif os.path.isfile(found) and found != copy and keeps_content:
            shutil.copyfile(found, copy)
        return copy

    def _names_in(self, path: str) -> list[str]:
        full = self._full(path)
        names = {*os.listdir(self._found(path))}
        names = {name for name in names if not self._is_hidden(os.path.join(full, name))}
        if os.path.isdir(self._copy_of(full)):
            names.update(os.listdir(self._copy_of(full)))
        return sorted(names)

    # In place of Python's functions. Each is given the function that it replaces.

    def _read(self, original: Any, path: str, *args: Any, **named: Any) -> Any:
        return original(self._found(path), *args, **named)

    def _change(self, original: Any, path: str, *args: Any, **named: Any) -> Any:
        return original(self._writable(path), *args, **named)

    def _make(self, original: Any, path: str, *args: Any, **named: Any) -> Any:
        if os.path.lexists(self._found(path)):
            raise _error(errno.EEXIST, path)
        return original(self._place_for(self._full(path)), *args, **named)

    def _open(self, original: Any, path: str, mode: str = "r", *args: Any, **named: Any) -> Any:
        if not set(mode) & set("wax+"):
            return original(self._found(path), mode, *args, **named)
        file = original(self._writable(path, "w" not in mode), mode, *args, **named)
        self._open_files.add(file)
        self.on_writing(self._full(path))
        return file

    def _open_descriptor(
        self, original: Any, path: str, flags: int, *args: Any, **named: Any
    ) -> Any:
        if not flags & WRITING_FLAGS:
            return original(self._found(path), flags, *args, **named)
        self.on_writing(self._full(path))
        return original(self._writable(path), flags, *args, **named)

    def _change_folder(self, original: Any, path: str) -> None:
        original(self._found(path))

    def _remove_file(self, original: Any, path: str, **named: Any) -> None:
        if stat.S_ISDIR(os.lstat(self._found(path)).st_mode):
            raise _error(errno.EISDIR, path)
        self._forget(path)

    def _remove_folder(self, original: Any, path: str, **named: Any) -> None:
        if self._names_in(path):
            raise _error(errno.ENOTEMPTY, path)
        self._forget(path)

    def _remove_tree(
        self, original: Any, path: str, ignore_errors: bool = False, *args: Any, **named: Any
    ) -> None:
        if os.path.isdir(self._found(path)):
            self._forget(path)
        elif not (ignore_errors or any([*args, *named.values()])):  # Those handle errors.
            raise _error(errno.ENOTDIR if os.path.exists(self._found(path)) else errno.ENOENT, path)

    def _forget(self, path: str) -> None:
        full = self._full(path, follows_link=False)
        copy = self._copy_of(full)
        if copy != full:
            self._removed.add(full)
        if os.path.isdir(copy):
            _remove_all(copy)
        elif os.path.lexists(copy):
            os.remove(copy)

    def _rename(self, original: Any, path: str, dst: Any, **named: Any) -> None:
        target = os.fsdecode(dst)
        if self._full(path) == self._full(target):
            return
        if os.path.isdir(self._found(target)) and self._names_in(target):
            raise _error(errno.ENOTEMPTY, target)
        os.stat(self._found(path))  # It raises if there is nothing to rename.
        source = self._copied_whole(path)
        place = self._place_for(self._full(target, follows_link=False))
        self._forget(target)
        original(source, place)
        self._forget(path)

    def _copied_whole(self, path: str) -> str:
        copy = self._writable(path)
        for name in self._names_in(path) if os.path.isdir(copy) else ():
            self._copied_whole(os.path.join(path, name))
        return copy


def _remove_all(folder: str) -> None:
    """Unlike shutil, it names each file by its full path, which is what the guard goes by."""
    for entry in list(os.scandir(folder)):
        (_remove_all if entry.is_dir(follow_symlinks=False) else os.remove)(entry.path)
    os.rmdir(folder)


class _Entry:
    """What os.scandir gives for one name."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return Path(self.path).is_dir() and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return Path(self.path).is_file() and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return Path(self.path).is_symlink()

    def is_junction(self) -> bool:
        return False


class _Entries(Iterator[_Entry]):
    def __init__(self, folder: str, names: list[str]) -> None:
        self._entries = (_Entry(folder, name) for name in names)

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.close()
