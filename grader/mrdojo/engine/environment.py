"""A task's working folder and environment variables, set up and then undone."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from mrjob.compat import translate_jobconf_for_all_versions
from mrjob.util import unarchive

from mrdojo.engine.messages import Program, Task


@contextmanager
def working_folder(program: Program, scratch: str) -> Iterator[None]:
    """Work in a new folder that holds the program's files, with its variables and import paths."""
    folder = os.path.realpath(tempfile.mkdtemp(dir=scratch))
    environ, import_paths, outer_folder = os.environ.copy(), sys.path[:], os.getcwd()
    outer_temp, log_handlers = tempfile.tempdir, logging.root.handlers[:]
    try:
        os.chdir(program.cwd or folder)
        _fill(program)
        tempfile.tempdir = folder
        os.environ.update(program.env)
        script_folder = os.path.dirname(os.path.abspath(program.script))
        sys.path[:0] = [script_folder, os.getcwd(), *map(os.path.abspath, program.import_paths)]
        yield
    finally:
        os.chdir(outer_folder)
        sys.path[:], logging.root.handlers[:] = import_paths, log_handlers
        tempfile.tempdir = outer_temp
        for name in os.environ.keys() - environ.keys():
            del os.environ[name]
        os.environ.update(environ)
        shutil.rmtree(folder, ignore_errors=True)


def _fill(program: Program) -> None:
    for name, content in program.files.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        with open(name, "wb", buffering=0) as file:
            file.write(content)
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
    return {alias: value for name, value in jobconf.items() for alias in _variable_names(name)}


def uri_of(name: str) -> str:
    return name if ":/" in name[2:] else f"file://{Path('/', name).as_posix()}"


@cache
def _variable_names(name: str) -> list[str]:
    return [alias.replace(".", "_") for alias in translate_jobconf_for_all_versions(name)]
