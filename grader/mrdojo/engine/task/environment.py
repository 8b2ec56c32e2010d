"""A task's working folder and environment variables, set up and then undone."""

import logging
import os
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from os import environ
from pathlib import Path
from typing import Any

from mrjob.compat import translate_jobconf_for_all_versions
from mrjob.util import unarchive

from mrdojo.engine.messages import Program, Task

# What os.environ holds. Decoding all of it before and after each task would show in a small one.
_ENCODED_VARIABLES: dict[Any, Any] = vars(environ)["_data"]


class Folders:
    """Working folders under one scratch folder. With `keep`, an untouched one is used again."""

    def __init__(self, scratch: str, keep: bool = False) -> None:
        self.scratch, self.keep = scratch, keep
        self.kept = ""
        self._kept_files: dict[str, bytes] = {}

    @contextmanager
    def holding(self, program: Program) -> Iterator[str]:
        """Work in a folder that holds the program's files and nothing else."""
        outer = os.getcwd()
        is_plain = self.keep and not (program.links or program.archives or program.cwd)
        folder, self.kept = self.kept, ""
        try:
            if folder and is_plain and program.files == self._kept_files:
                os.chdir(folder)
            else:
                if folder:
                    shutil.rmtree(folder, ignore_errors=True)
                folder = os.path.realpath(tempfile.mkdtemp(dir=self.scratch))
                os.chdir(program.cwd or folder)
                _fill(program)
            yield folder
        finally:
            os.chdir(outer)
            if is_plain and _holds_only(folder, program.files):
                self.kept, self._kept_files = folder, program.files
            else:
                shutil.rmtree(folder, ignore_errors=True)

    @property
    def are_clean(self) -> bool:
        return len(os.listdir(self.scratch)) == bool(self.kept)


def _holds_only(folder: str, files: dict[str, bytes]) -> bool:
    """Whether the folder has these files, unchanged, and nothing else."""
    subfolders: dict[str, dict[str, bytes]] = defaultdict(dict)
    try:
        for name, content in files.items():
            first, slash, rest = name.partition("/")
            if slash:
                subfolders[first][rest] = content
                continue
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                if file.read(len(content) + 1) != content:
                    return False
        if set(os.listdir(folder)) != {name.partition("/")[0] for name in files}:
            return False
    except OSError:
        return False
    return all(_holds_only(f"{folder}/{name}", inside) for name, inside in subfolders.items())


@contextmanager
def task_environment(program: Program, folders: Folders) -> Iterator[None]:
    """Work in the program's folder, with its variables and import paths."""
    variables, import_paths = _ENCODED_VARIABLES.copy(), sys.path[:]
    outer_temp, log_handlers = tempfile.tempdir, logging.root.handlers[:]
    with folders.holding(program) as folder:
        try:
            tempfile.tempdir = folder
            environ.update(program.env)
            script_folder = os.path.dirname(os.path.abspath(program.script))
            sys.path[:0] = [script_folder, os.getcwd(), *map(os.path.abspath, program.import_paths)]
            yield
        finally:
            sys.path[:], logging.root.handlers[:] = import_paths, log_handlers
            tempfile.tempdir = outer_temp
            _restore(variables)


def _restore(variables: dict[Any, Any]) -> None:
    for name in _ENCODED_VARIABLES.keys() - variables.keys():
        del environ[environ.decodekey(name)]
    for name, value in variables.items() - _ENCODED_VARIABLES.items():
        environ[environ.decodekey(name)] = environ.decodevalue(value)


def _fill(program: Program) -> None:
    for name, content in program.files.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        Path(name).write_bytes(content)
    for name, target in program.links.items():
        if os.name != "nt":
            os.symlink(target, name)
        else:  # Links need a privilege there.
            (shutil.copytree if os.path.isdir(target) else shutil.copyfile)(target, name)
    for name, archive in program.archives.items():
        unarchive(archive, name)


def task_variables(task: Task) -> dict[str, str]:
    """The jobconf, as Hadoop Streaming puts it in a task's environment."""
    name = f"{task.step_number + 1:04}_{'m' if task.split else 'r'}_{task.number:06}"
    jobconf = task.step.jobconf | {
        "mapreduce.job.id": f"job_mrdojo_{task.step_number + 1:04}",
        "mapreduce.job.reduces": str(task.reducers),
        "mapreduce.job.local.dir": os.getcwd(),
        "mapreduce.task.id": f"task_mrdojo_{name}",
        "mapreduce.task.attempt.id": f"attempt_mrdojo_{name}_0",
        "mapreduce.task.ismap": "true" if task.split else "false",
        "mapreduce.task.partition": str(task.number),
    }
    if task.split:
        jobconf["mapreduce.map.input.file"] = uri_of(task.split.name)
        jobconf["mapreduce.map.input.start"] = str(task.split.position)
        jobconf["mapreduce.map.input.length"] = str(task.split.piece.size)
    has_commands = bool(task.step.commands)
    return {
        alias: value
        for name, value in jobconf.items()
        for alias in _variable_names(name, has_commands)
    }


@lru_cache(maxsize=16)
def uri_of(name: str) -> str:
    return name if ":/" in name[2:] else f"file://{Path('/', name).as_posix()}"


@cache
def _variable_names(name: str, has_commands: bool) -> list[str]:
    """Hadoop turns all but letters and digits into _. mrjob's own runners change only the dots."""
    aliases = translate_jobconf_for_all_versions(name)
    names = {re.sub("[^A-Za-z0-9]", "_", alias) for alias in aliases}
    if not has_commands:
        names.update(alias.replace(".", "_") for alias in aliases)
    return sorted(names)
