"""Shared by the tests: running the command, and writing small jobs."""

import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from textwrap import dedent, indent

import pytest
from click.testing import CliRunner

from mrdojo.catalog.challenges import find, find_all
from mrdojo.catalog.outputs import hashable
from mrdojo.cli import main
from mrdojo.engine.sandbox.confine import obstacle

CHALLENGES = find_all()
each_challenge = pytest.mark.parametrize("challenge", CHALLENGES, ids=lambda c: c.id)
needs_confinement = pytest.mark.skipif(obstacle() is not None, reason=str(obstacle()))

# 444 is landlock_create_ruleset.
_HIDE_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""
# Put before a command, it runs that on a kernel that seems to have no Landlock.
WITHOUT_LANDLOCK = [sys.executable, "-c", _HIDE_LANDLOCK]

HEADER = """\
import os, sys
from collections import Counter
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
from mrjob.protocol import *
from mrjob.step import *
from mrdojo.job import *
"""
COUNTING = """
def mapper(self, _, line):
    for word in words(line):
        yield word, 1
def reducer(self, word, counts):
    yield word, sum(counts)
"""
# Halves each even number until none is left, and notes how many each round has halved.
HALVING = """
def steps(self):
    each_round = MRStep(mapper=self.halve), MRStep(reducer=self.note)
    return [
        MRStep(mapper=self.read),
        *repeat(*each_round, while_counter=("numbers", "halved, so far")),
        MRStep(mapper=self.finish),
    ]
def read(self, _, line):
    yield int(line), []
def halve(self, number, notes):
    self.increment_counter("numbers", "halved, so far", 1 - number % 2)
    yield number if number % 2 else number // 2, notes
def note(self, number, all_notes):
    for notes in all_notes:
        yield number, [*notes, [self.round, self.previous_count("numbers", "halved, so far")]]
def finish(self, number, notes):
    yield number + self.round, notes
"""


def command(*args, cwd=None, env=None, stdin="", timeout=300):
    return subprocess.run(
        list(map(str, args)),
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def python(*args, **options):
    return command(sys.executable, *args, **options)


def mrdojo(*args, **options):
    return python("-P", "-m", "mrdojo", *args, **options)


def mrdojo_in_process(*args, cwd):
    """Much quicker than `mrdojo`, where a test needs no process of its own."""
    with chdir(cwd):
        return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def lines_of(finished):
    """A successful run's output lines, in sorted order."""
    assert finished.returncode == 0, finished.stderr
    return sorted(finished.stdout.splitlines())


def records_of(finished):
    fields = [line.split("\t") for line in lines_of(finished)]
    records = {hashable(json.loads(key)): json.loads(value) for key, value in fields}
    assert len(records) == len(fields)
    return records


def assert_clear_error(finished, *phrases):
    assert finished.returncode != 0
    assert "Traceback" not in finished.stderr
    for phrase in phrases:
        assert phrase in finished.stderr


def job_source(body, base="LineJob", top=""):
    body = indent(dedent(body), "    ")
    guard = 'if __name__ == "__main__":\n    Job.run()\n'
    return f"{HEADER}{dedent(top)}\nclass Job({base}):\n{body}\n{guard}"


def write(path: Path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_job(folder, body, name="job.py", **parts):
    return write(folder / name, job_source(body, **parts))


def broken_links(folder):
    """The links and pictures in a folder's Markdown pages that lead to no file."""
    return [
        (page.name, target)
        for page in folder.rglob("*.md")
        for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]


def solution_of(challenge, old="", new=""):
    """A reference job's source, with one piece changed."""
    source = find(challenge).solution.read_text(encoding="utf-8")
    assert old in source
    return source.replace(old, new) if old else source


def check(challenge, job, **options):
    """The exit status and the one result of `mrdojo check --json`."""
    finished = mrdojo("check", challenge, "--job", job, "--json", **options)
    assert finished.stdout, finished.stderr
    [result] = json.loads(finished.stdout)
    return finished.returncode, result


def first_failure(result):
    return next(check for check in result["checks"] if check["status"] == "failed")
