"""A class that goes through nbgrader's exchange folder, with an answer that is marked by hand."""

import csv
import io
import os
import shutil
import sys
from datetime import datetime
from pathlib import Path

import pytest

from classes import table
from support import (
    COUNTING,
    assert_clear_error,
    job_source,
    mrdojo,
    needs_confinement,
    python,
    solution_of,
    write,
)

nbformat = pytest.importorskip("nbformat", reason="needs the notebooks extra")
api = pytest.importorskip("nbgrader.api", reason="needs the notebooks extra")
pytestmark = [
    pytest.mark.slow,
    needs_confinement,
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning", "ignore::DeprecationWarning"),
]

ID, NOTEBOOK, JOB = "word-count", "word_count.ipynb", "word_count.py"
RIGHT, WASTEFUL = solution_of(ID), job_source(COUNTING)
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="


def nbgrader(*args, cwd):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return python("-m", "nbgrader", *args, cwd=cwd, env={"PATH": path})


def succeed(finished):
    assert finished.returncode == 0 and "Traceback" not in finished.stderr, finished.stderr
    return finished


def edit(path, change, saved_as=None):
    notebook = nbformat.read(path, as_version=4)
    change(notebook, {cell.id: cell for cell in notebook.cells})
    nbformat.write(notebook, saved_as or path)


def add_questions(notebook, cells):
    for name, new in {
        "why": nbformat.v4.new_markdown_cell,
        "try": nbformat.v4.new_code_cell,
    }.items():
        rules = {"schema_version": 3, "grade_id": name, "grade": True, "solution": True}
        rules |= {"points": 3, "locked": False, "task": False}
        notebook.cells.append(new("42", id=name, metadata={"nbgrader": rules}))


def with_job(job):
    def change(notebook, cells):
        cells["job"].source = f"%%writefile {JOB}\n{job}"
        cells["why"].source = "![mine](attachment:dot.png) and ![gone](attachment:gone.png)"
        cells["why"].attachments = {"dot.png": {"image/png": DOT}}
        cells["try"].outputs = [nbformat.v4.new_output("stream", name="stdout", text="my output")]

    return change


@pytest.fixture
def course(tmp_path):
    write(tmp_path / "course.toml", f'challenges = ["{ID}"]\n[late]\npercent = 50')
    succeed(mrdojo("export", "nbgrader", "course", cwd=tmp_path))
    (tmp_path / "exchange").mkdir()
    shared = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
    shared += f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    config = tmp_path / "course/nbgrader_config.py"
    write(config, config.read_text() + shared)
    write(
        tmp_path / "student/nbgrader_config.py", f"c.CourseDirectory.course_id = 'mrdojo'\n{shared}"
    )
    return tmp_path / "course"


@pytest.mark.slow
def test_from_release_to_totals(course):
    source, student = course / "source" / ID, course.parent / "student"
    edit(source / NOTEBOOK, add_questions)
    write(source / JOB, RIGHT)  # As running the source notebook leaves it.
    succeed(nbgrader("generate_assignment", ID, cwd=course))
    succeed(nbgrader("release_assignment", ID, cwd=course))
    succeed(nbgrader("fetch_assignment", ID, cwd=student))
    assert not list(student.rglob(JOB))

    # This student wrote the job in a file, and left the notebook untouched.
    write(student / ID / JOB, RIGHT)
    succeed(nbgrader("submit", ID, cwd=student))
    succeed(nbgrader("collect", ID, cwd=course))
    [collected] = (course / "submitted").iterdir()
    collected.rename(collected.with_name("file"))
    for name, job in {"copy": RIGHT, "held": WASTEFUL, "late": WASTEFUL}.items():
        folder = shutil.copytree(course / "release" / ID, course / "submitted" / name / ID)
        edit(folder / NOTEBOOK, with_job(job))
        if name != "late":
            edit(folder / NOTEBOOK, with_job(job + "X = 1"), folder / "word_count-Copy1.ipynb")
        write(folder / "timestamp.txt", f"{2200 if name == 'late' else 2030}-01-01 00:00:00 UTC")
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.update_or_create_assignment(ID, duedate=datetime(2100, 1, 1))

    assert "held is held" in succeed(nbgrader("autograde", ID, cwd=course)).stderr
    succeed(nbgrader("generate_feedback", ID, cwd=course))
    page = (course / "feedback/copy" / ID / "word_count.html").read_text(encoding="utf-8")
    assert DOT in page and "my output" in page and not list(course.glob(f"feedback/*/*/{JOB}"))

    def exported():
        succeed(nbgrader("export", cwd=course))
        return {row["student_id"]: row["score"] for row in table(course / "grades.csv")}

    def totals():
        rows = csv.DictReader(io.StringIO(succeed(mrdojo("total", "results", cwd=course)).stdout))
        return {row["student"]: f"{row['total']}/{row['max_total']}" for row in rows}

    assert exported() == {"copy": "10.0", "file": "10.0", "held": "", "late": "4.0"}
    args = "submitted", "--out", "results", "--gradebook", "gradebook.db"
    succeed(mrdojo("grade", *args, cwd=course))
    # nbgrader gives 0 for an answer that was left as it was. The others are still to be marked.
    assert totals() == {"copy": "/16", "file": "10/16", "held": "/16", "late": "/16"}
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for name in ("copy", "file", "held", "late"):
            for cell in ("why", "try"):
                book.find_grade(cell, "word_count", ID, name).manual_score = 3
        book.find_grade("scalable", "word_count", ID, "held").manual_score = 1
        book.db.commit()
    assert exported() == {"copy": "16.0", "file": "16.0", "held": "15.0", "late": "7.0"}
    assert totals() == {"copy": "16/16", "file": "16/16", "held": "15/16", "late": "7/16"}


@pytest.mark.slow
def test_what_cannot_be_honoured_is_refused(course):
    def hide_a_test(notebook, cells):
        cells["correct"].source += "\n### BEGIN HIDDEN TESTS\nassert 0\n### END HIDDEN TESTS"

    succeed(nbgrader("generate_assignment", ID, cwd=course))
    shutil.copytree(course / "release" / ID, course / "submitted/s1" / ID)
    settings = (course / "course.toml").read_text()
    write(
        course / "course.toml", settings.replace("60", "40").replace("robust = 20", "robust = 40")
    )
    assert_clear_error(nbgrader("autograde", ID, cwd=course), "correct 4, robust 4, scalable 2")
    args = "submitted", "--out", "results", "--gradebook", "gradebook.db"
    assert_clear_error(mrdojo("grade", *args, cwd=course), "[shares]")
    assert not (course / "autograded/s1" / ID).exists()

    write(course / "course.toml", settings)
    edit(course / "source" / ID / NOTEBOOK, hide_a_test)
    finished = nbgrader("generate_assignment", ID, "--force", cwd=course)
    assert_clear_error(finished, '"correct" has tests of your own')
