"""How many of the gallery's mistakes a plain test catches, and how many mrdojo does.

The plain test runs `python job.py` on the challenge's real data, with mrjob's inline runner and
default options, and compares the output with the model's.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import Row, row

from mrdojo.catalog import CONTENT
from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge, find_all
from mrdojo.catalog.gallery import Exhibit, as_one_file, gallery
from mrdojo.checks.results import LEVELS, ChallengeResult
from mrdojo.checks.runner.checkers import check_all
from mrdojo.checks.settings import CheckRequest
from mrdojo.engine.runners.launch import cores
from mrdojo.judge.compare import Answer, compare
from mrdojo.outputs.demo import command_line
from mrdojo.workspace.folder import Workspace

SECONDS = 300
SHORT_LINES = 5


def verdict(challenge: Challenge, case: Case, output: bytes, crashed: bool) -> str:
    answer = Answer(dict(challenge.module("model").solve(case)))
    return "crashes" if crashed else "right" if compare(answer, output).matches else "wrong"


def under_mrjob(
    challenge: Challenge,
    job: Path,
    case: Case,
    options: Sequence[str] = (),
    env: dict[str, str] | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        # mrjob would not send an undeclared reference.py to its workers.
        script = Path(folder, job.name)
        script.write_bytes(as_one_file(job))
        inputs = command_line(case, Path(folder))
        finished = subprocess.run(
            [sys.executable, "-B", script, *inputs, "--no-conf", *options],
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=folder,
            timeout=SECONDS,
        )
    return verdict(challenge, case, finished.stdout, bool(finished.returncode))


def caught_by_a_plain_test(exhibit: Exhibit) -> bool:
    case = exhibit.challenge.module("model").real_data()
    return under_mrjob(exhibit.challenge, exhibit.path, case) != "right"


def counterexample_lines(result: ChallengeResult) -> int | None:
    """None if the failure is shown with no input, as that of a job that cannot start is."""
    example = result.root_failures[0].counterexample if result.root_failures else None
    return len(list(example.case.documents())) if example else None


def measure() -> list[Row]:
    mistakes = [e for challenge in find_all() for e in gallery(challenge) if e.level]
    with ThreadPoolExecutor(cores()) as pool:
        plainly = list(pool.map(caught_by_a_plain_test, mistakes))
    orders = [CheckRequest(e.challenge, e.challenge.folder, e.path, 10) for e in mistakes]
    results = list(check_all(orders, Workspace(CONTENT).settings()))

    rows = []
    for level in (*LEVELS, "all"):
        chosen = [n for n, exhibit in enumerate(mistakes) if level in (exhibit.level, "all")]
        caught = sum(bool(results[n].root_failures) for n in chosen)
        rows += [
            row(f"{level}: mistakes", len(chosen), "jobs"),
            row(f"{level}: caught by a plain test", sum(plainly[n] for n in chosen), "jobs"),
            row(f"{level}: caught by mrdojo", caught, "jobs"),
        ]
        sizes = [size for n in chosen if (size := counterexample_lines(results[n])) is not None]
        if sizes:
            short = 100 * sum(size <= SHORT_LINES for size in sizes) / len(sizes)
            what = f"{level}: counterexamples of at most {SHORT_LINES} lines, among {len(sizes)}"
            rows.append(row(what, round(short), "%"))
    return rows
