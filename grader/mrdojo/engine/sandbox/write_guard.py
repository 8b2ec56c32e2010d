"""Refuses whatever a program does that might change the user's files and cannot be redirected.

Python reports each such act to a hook before it is done, and the hook gives a plain reason. Code
in C reports nothing, so where the kernel has Landlock, that denies the rest. Neither can be undone,
so a guarded process serves one request.
"""

import ctypes
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NoReturn

from mrdojo.engine.sandbox.confine import has_landlock
from mrdojo.engine.sandbox.overlay import is_under
from mrdojo.engine.sandbox.start_up import sitecustomize

SHARED_MEMORY = "/dev/shm"  # multiprocessing keeps its locks there.
_NEW_PROCESS = (
    "The script starts another program. An audit cannot keep that away from your files, so it was "
    "not started. Use Python's own functions, such as shutil.rmtree in place of `rm -r`."
)
_NETWORK = "The script uses the network. An audit runs it many times, so that is not allowed."
_LINK = "The script makes a link to a file, which an audit does not allow."
_NEVER = {
    **dict.fromkeys(("os.system", "os.exec", "os.spawn", "os.posix_spawn"), _NEW_PROCESS),
    **dict.fromkeys(("os.fork", "os.forkpty", "os.startfile", "subprocess.Popen"), _NEW_PROCESS),
    "_winapi.CreateProcess": _NEW_PROCESS,
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.sendmsg"), _NETWORK),
    **dict.fromkeys(("os.link", "os.symlink"), _LINK),
}


def guard_writes(scratch: str, refuse: Callable[[str], NoReturn]) -> None:
    """From now on this process may change files only under `scratch`. Call it before the overlay.

    `refuse` is given the reason, and raises.
    """
    scratch, getcwd = os.path.realpath(scratch), os.getcwd

    def check(name: str, needs_full_path: bool) -> None:
        full = os.path.realpath(os.path.join(getcwd(), name))
        is_sure = os.path.isabs(name) or not needs_full_path
        if not (is_sure and is_under(full, scratch)):
            refuse(
                f"The script would change {name} in a way that an audit cannot redirect, so that "
                "was not done. Write with open(), pathlib or saveAsTextFile."
            )

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _NEVER:
            refuse(_NEVER[event])
        for name in sitecustomize.changed_paths(event, args):
            # Others may be given a folder's descriptor, and then a relative path may lead anywhere.
            check(name, needs_full_path=event != "sqlite3.connect")

    with suppress(ImportError):  # multiprocessing starts a program with this, and reports nothing.
        import _posixsubprocess

        vars(_posixsubprocess)["fork_exec"] = lambda *args: refuse(_NEW_PROCESS)
    keep_changes_in(scratch)
    sys.addaudithook(hook)


def guard_own_job(folder: str) -> None:
    """From now on this process, and what it starts, may change files only under `folder`."""
    keep_changes_in(folder, SHARED_MEMORY)
    if not has_landlock():
        sitecustomize.refuse_changes_outside(folder)
        os.environ.update(with_python_guard(os.environ, folder))


def with_python_guard(variables: Mapping[str, str], folder: str) -> dict[str, str]:
    """An environment in which Python programs keep to `folder`, if Landlock cannot see to that."""
    if has_landlock():
        return dict(variables)
    paths = filter(None, [os.path.dirname(sitecustomize.__file__), variables.get("PYTHONPATH")])
    guard = {"PYTHONPATH": os.pathsep.join(paths), sitecustomize.FOLDER_VARIABLE: folder}
    return {**variables, **guard}


def keep_changes_in(*folders: str) -> None:
    """With Landlock, this process and all that it starts may now change files only there."""
    if not has_landlock():
        return
    import landlock

    access = landlock.FSAccess
    changes = access.all() & ~(access.READ_FILE | access.READ_DIR | access.EXECUTE)
    ctypes.set_errno(0)  # The library takes a stale errno for a failure.
    ruleset = landlock.Ruleset(changes)
    ruleset.allow(*filter(os.path.isdir, folders))
    ruleset.allow(os.devnull, rules=access.WRITE_FILE)
    ruleset.apply()
    os.close(ruleset._fd)
