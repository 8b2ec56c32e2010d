"""Measures and removes folders that a job has written to, whatever it did there."""

import os
import shutil
import subprocess
from contextlib import suppress

MAX_ENTRIES = 2000


def is_overfull(folder: str, limit: int) -> bool:
    """Whether a folder holds too much, or hides how much it holds."""
    unvisited, size, entries = [folder], 0, 0
    while unvisited:
        try:
            with os.scandir(unvisited.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if size > limit or entries > MAX_ENTRIES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        unvisited.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # The job is still running.
        except OSError:
            return os.name == "posix"
    return False


def remove_tree(folder: str | os.PathLike[str]) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.exists(folder):
        # Nested too deeply for shutil, or with its permissions taken away.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            with suppress(OSError):
                subprocess.run([*command, folder], capture_output=True, check=False)
