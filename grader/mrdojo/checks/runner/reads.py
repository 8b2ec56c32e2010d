"""Notes the files that a challenge's own code reads or imports, since they decide marks too.

Python tells an audit hook of every file that is opened, every folder that is listed and every
module that is run. A stored result holds good for as long as none of these has changed.
"""

import hashlib
import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any

import mrdojo

_PACKAGE = Path(mrdojo.__file__).parent
# What these read is the job, or their own scratch files.
_GRADER = tuple(f"{_PACKAGE / part}{os.sep}" for part in ("checks", "judge", "engine"))
_LISTINGS = {"os.listdir", "os.scandir"}
_EVENTS = {"open", "exec", "sqlite3.connect", *_LISTINGS}


def digest_of(path: str | Path) -> str:
    """Of a file's contents or a folder's list of names. It is empty if there is neither."""
    try:
        if os.path.isdir(path):
            return hashlib.sha256(ascii(sorted(os.listdir(path))).encode()).hexdigest()
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        pass
    return ""


class Reads:
    """What the code in these folders has read, from the call of `watch` on."""

    def __init__(self, challenge_folders: list[Path]) -> None:
        self._own: dict[str, dict[str, str]] = {f"{f}{os.sep}": {} for f in challenge_folders}
        # Python imports a module only once, so one challenge's read may serve all the others.
        self._shared: dict[str, str] = {}

    def watch(self) -> None:
        sys.addaudithook(self._hear)

    def of(self, challenge_folder: Path) -> dict[str, str]:
        """Each path, with its digest at the time when it was first read."""
        return self._shared | self._own.get(f"{challenge_folder}{os.sep}", {})

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        caller = sys._getframe().f_back
        folder = self._reader(caller)
        if not (caller and folder):
            return
        name = arguments[0]
        if event == "exec":
            name = getattr(name, "co_filename", None)
        elif "importlib._bootstrap" in caller.f_code.co_filename:
            return  # Python is searching for a module. The one that it finds comes as "exec".
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            return  # The file is being written.
        elif event in _LISTINGS and name is None:
            name = os.curdir
        if isinstance(name, str | bytes | os.PathLike) and not os.fsdecode(name).startswith("<"):
            path = os.path.join(os.getcwd(), os.fsdecode(name))
            is_own = os.path.normpath(path).startswith(folder)
            noted = self._own[folder] if is_own else self._shared
            if path not in noted:
                noted[path] = digest_of(path)

    def _reader(self, frame: FrameType | None) -> str:
        """The folder of the challenge whose code made this call, if the grader's own did not."""
        while frame and not frame.f_code.co_filename.startswith(_GRADER):
            for folder in self._own:
                if frame.f_code.co_filename.startswith(folder):
                    return folder
            frame = frame.f_back
        return ""
