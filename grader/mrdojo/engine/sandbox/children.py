"""Ends the processes that a job has started, so that none of them outlives its task."""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def end_with_parent() -> None:
    """Have Linux end this process when the one that started it ends."""
    if _LIBC:
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def adopt_orphans() -> None:
    """On Linux, become the parent of each process below this one whose own parent ends."""
    if _LIBC:
        _LIBC.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_group(leader: int) -> bool:
    """End what is left of a process's group, and return whether anything was."""
    if os.name != "posix":
        return False
    try:
        os.killpg(leader, signal.SIGKILL)
    except OSError:
        return False
    return True


def has_children() -> bool:
    if not hasattr(os, "waitid"):
        return False  # Windows cannot tell quickly.
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def end_children() -> None:
    """End this process's children on Linux. After `adopt_orphans`, that ends theirs as well."""
    spared: set[int] = set()
    while has_children() and (children := _own_children() - spared):
        for pid in children:
            try:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            except OSError:  # It belongs to another user, as after sudo.
                spared.add(pid)


def _own_children() -> set[int]:
    """This does without psutil, which Spark's workers may not have."""
    children = set()
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # That process has just ended.
            if f"\nPPid:\t{os.getpid()}\n".encode() in (path / "status").read_bytes():
                children.add(int(path.name))
    return children
