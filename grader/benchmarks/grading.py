"""`mrdojo grade` beside stock nbgrader, and on a class of ten times the size."""

import csv
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from checking import SIX
from measuring import MRDOJO, RUNS, Measured, Row, middle, row, timed, typical

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course
from mrdojo.checks.context import CheckContext
from mrdojo.checks.plugin import CONTEXT
from mrdojo.checks.runner.checkers import check_all
from mrdojo.checks.settings import CheckRequest, settings_for
from mrdojo.classroom.sample import sample_jobs
from mrdojo.engine.runners.launch import cores
from mrdojo.outputs.demo import command_line
from mrdojo.saving import save

PEER_STUDENTS, FEW_STUDENTS = 12, 3
# What an instructor would write for nbgrader: each case once, through mrjob's inline runner.
PEER_TEST = """\
import json, logging, warnings
from mrjob.job import MRJob
from mrdojo.judge.compare import same
logging.disable()
warnings.simplefilter("ignore")
import {name} as module
job_class = [c for c in vars(module).values() if isinstance(c, type) and issubclass(c, MRJob)][-1]
for args, expected in json.load(open({cases!r})):
    job = job_class([*args, "--no-conf"])
    with job.make_runner() as runner:
        runner.run()
        assert same(expected, dict(job.parse_output(runner.cat_output())))
"""


def _write_class(folder: Path, students: int) -> Path:
    for number, challenge, source in sample_jobs(students, SIX):
        job = folder / f"s{number:03}" / challenge.starter.name
        job.parent.mkdir(parents=True, exist_ok=True)
        job.write_bytes(source)
    return folder


def _cases_of(challenge: Challenge) -> list[Case]:
    """Every distinct input on which grading runs the reference job."""
    cases: dict[object, Case] = {}

    class Noting:
        def pytest_sessionstart(self, session: pytest.Session) -> None:
            self.context = session.config.stash[CONTEXT] = CheckContext(
                settings_for(Course(), secret="peer")
            )
            make_judge = self.context.judge

            def judge(*args: object) -> object:
                made = make_judge(*args)
                run = made.run

                def noting_run(case: Case, *more: object, **named: object) -> object:
                    return run(cases.setdefault(case.identity, case), *more, **named)

                made.run = noting_run
                return made

            self.context.judge = judge

        def pytest_sessionfinish(self) -> None:
            self.context.close()

    args = [
        str(challenge.folder),
        f"--dojo-job={challenge.solution}",
        "-pno:terminal",
        "-c",
        os.devnull,
    ]
    if pytest.main([*args, "-pno:cacheprovider", "--import-mode=importlib"], [Noting()]):
        raise RuntimeError(f"{challenge.id}: the reference job failed")
    # mrjob cannot number the lines as if other input came first.
    return [case for case in cases.values() if not case.first_docno]


def _write_peer_course(course: Path, students: Path) -> None:
    import nbformat

    def cell(source: str, name: str, **flags: object) -> object:
        rules = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False}
        return nbformat.v4.new_code_cell(
            source, metadata={"nbgrader": rules | {"locked": False} | flags}
        )

    course.mkdir()
    config = "c = get_config()\nc.Execute.timeout = 300\nc.ExecutePreprocessor.timeout = 300\n"
    (course / "nbgrader_config.py").write_text(config)
    (course / "source" / "six").mkdir(parents=True)
    for challenge in SIX:
        listing, model = course / f"{challenge.name}.json", challenge.module("model")
        cases = [
            (command_line(case, course / "cases" / f"{challenge.name}-{n}"), model.solve(case))
            for n, case in enumerate(_cases_of(challenge))
        ]
        listing.write_text(json.dumps(cases))
        test = PEER_TEST.format(name=challenge.name, cases=str(listing))
        cells = [cell("pass", "job", solution=True), cell(test, "test", grade=True, points=10)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, course / "source" / "six" / f"{challenge.name}.ipynb")
    timed([sys.executable, "-m", "nbgrader", "generate_assignment", "six"], cwd=course)
    for student in students.iterdir():
        folder = shutil.copytree(
            course / "release" / "six", course / "submitted" / student.name / "six"
        )
        for job in student.iterdir():
            notebook = nbformat.read(folder / f"{job.stem}.ipynb", as_version=4)
            notebook.cells[0].source = f"%%writefile {job.name}\n{job.read_text(encoding='utf-8')}"
            nbformat.write(notebook, folder / f"{job.stem}.ipynb")


def _scores(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


def _grading(submissions: Path, out: Path, memory: bool = False) -> Measured:
    """Each run has a new results folder, so that it finds no stored result."""
    runs = []
    for _ in range(RUNS):
        shutil.rmtree(out, ignore_errors=True)
        runs.append(timed([*MRDOJO, "grade", submissions, "--out", out], memory=memory))
    return middle(runs)


def measure() -> Iterator[Row]:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        course, nbgrader = folder / "course", [sys.executable, "-m", "nbgrader"]
        _write_peer_course(course, _write_class(folder / "class", PEER_STUDENTS))
        ours = _grading(course / "submitted", folder / "out").seconds
        theirs = typical([*nbgrader, "autograde", "six", "--force"], cwd=course).seconds
        timed([*nbgrader, "export"], cwd=course)
        passed = round(sum(float(line["score"]) for line in _scores(course / "grades.csv")) / 10)
        full = sum(line["score"] == "10" for line in _scores(folder / "out" / "grades.csv"))
    jobs = PEER_STUDENTS * len(SIX)
    yield row(f"{jobs} notebooks: mrdojo grade / nbgrader", f"{ours:.1f} / {theirs:.1f}", "s")
    yield row("jobs given full marks: mrdojo / nbgrader", f"{full} / {passed}")
    yield row("grading speed over nbgrader", theirs / ours, "times")
    yield row("the same for each core, since nbgrader uses one", theirs / ours / cores(), "times")


def _without_first_line(job: Path) -> bytes:
    """A class's copies of one gallery job differ only in that line, a comment."""
    return job.read_bytes().split(b"\n", 1)[1]


def _copy_students(students: Path, folder: Path, times: int) -> Path:
    """The same jobs, since the heaviest sets the peak of memory. No two files are alike."""
    for job in students.glob("*/*.py"):
        for number in range(times):
            copy = folder / f"{job.parent.name}x{number}" / job.name
            save(copy, b"# %d %s" % (number, job.read_bytes()))
    return folder


def measure_large_class() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        small, out = _write_class(Path(name, "small"), FEW_STUDENTS), Path(name, "out")
        large = _copy_students(small, Path(name, "large"), 10)
        for students, submissions in (FEW_STUDENTS, small), (10 * FEW_STUDENTS, large):
            run = _grading(submissions, out, memory=True)
            yield row(f"{students} students x {len(SIX)} challenges", round(run.seconds), "s")
            yield row(f"{students} students: peak memory", round(run.peak_mb), "MB")
        challenges, orders, keys = {c.id: c for c in SIX}, {}, []
        grades = _scores(out / "grades.csv")
        for grade in grades:
            challenge = challenges[grade["challenge"]]
            job = submissions / grade["student"] / challenge.starter.name
            keys.append(_without_first_line(job))
            orders.setdefault(keys[-1], CheckRequest(challenge, challenge.folder, job, 10))
        checked = dict(
            zip(orders, check_all(list(orders.values()), settings_for(Course())), strict=True)
        )
    agreeing = sum(
        float(g["score"]) == checked[key].score for g, key in zip(grades, keys, strict=True)
    )
    yield row("marks equal to those of `check`", f"{agreeing} of {len(grades)}")
