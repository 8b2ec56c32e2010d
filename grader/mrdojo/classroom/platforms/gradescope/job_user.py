"""Keeps jobs away from the answers and the results, on a machine with or without Landlock."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import mrjob

import mrdojo
from mrdojo.classroom.platforms.gradescope.package import Autograder
from mrdojo.engine.sandbox.confine import obstacle, seccomp_obstacle
from mrdojo.errors import UserError

JOB_USER = 61234  # The id of a user and a group that own nothing. They need no account.
_FOLDERS_OPEN_TO_ALL = ("tmp", "var/tmp", "dev/shm", "dev/mqueue", "run/lock")


def user_for_jobs(autograder: Autograder) -> int | None:
    """None if Landlock confines jobs. Otherwise a user who is now shut out of the autograder."""
    if obstacle() is None:
        return None
    reason = seccomp_obstacle() or _shut_out(autograder)
    if reason:
        raise UserError(f"jobs cannot be kept away from the answers here, because {reason}")
    return JOB_USER


def _shut_out(autograder: Autograder) -> str | None:
    """Close the files to JOB_USER, and try as that user. Returns what went wrong, if anything."""
    if os.geteuid() != 0:
        return "there is no Landlock, and only root can run a job as another user"
    for name in _FOLDERS_OPEN_TO_ALL:
        # The rights of a folder's group come before those of everyone, so only jobs lose any.
        folder = autograder.folder.parent / name
        with suppress(OSError):
            os.chown(folder, -1, JOB_USER)
            folder.chmod(folder.stat().st_mode & ~0o070)
    try:
        autograder.folder.chmod(0o700)
        for path in (autograder.source, autograder.results_file.parent, Path(mrdojo.__file__)):
            if _job_user_can("-r", path) or _job_user_can("-x", path):
                return f"there is no Landlock, and {path} stays open to other users"
        # Otherwise a sound job would fail on an import, and lose its mark.
        for path in (Path(os.__file__), Path(mrjob.__file__), Path(tempfile.gettempdir())):
            if not _job_user_can("-x" if path.is_dir() else "-r", path):
                return f"there is no Landlock, and another user cannot reach {path}"
    except OSError as error:
        return f"there is no Landlock, and a job cannot be run as another user ({error})"
    return None


def _job_user_can(right: str, path: Path) -> bool:
    command = ["test", right, str(path)]
    return subprocess.run(command, user=JOB_USER, group=JOB_USER, extra_groups=[]).returncode == 0
