"""Secret tests count wherever a mark is given, and nothing of them reaches a student."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from classes import CANVAS, ID, JOB, private_course, scores, table
from support import assert_clear_error, mrdojo, needs_confinement, python, solution_of, write

pytestmark = [pytest.mark.slow, needs_confinement]

MARKER = "xylophonist"
SECRET = f'''
from pathlib import Path

import pytest

from mrdojo.catalog.cases import Case


@pytest.mark.robust
@pytest.mark.parametrize("word", ["{MARKER}"])
def test_in_a_parameter(job, word):
    job.notes.append(word)
    job.check(Case.of(word))


@pytest.mark.robust
def test_from_a_file(job):
    """a rare word"""
    job.check(Case.of(Path(__file__).with_name("line.txt").read_text()))
'''
# It prints every line, and tells of the secret one in an error's name and message.
TELLTALE = solution_of(
    "word-count",
    "def mapper(self, docno, line):",
    """def mapper(self, docno, line):
        if line.startswith("xylophon"):
            print(line)
            raise type(line, (Exception,), {})(line)""",
)


def run(*args, cwd):
    finished = mrdojo(*args, cwd=cwd)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def files_with_the_marker(*places):
    found = []
    files = [path for place in places for path in (place, *place.rglob("*")) if path.is_file()]
    assert files
    for path in files:
        contents = [path.read_bytes()]
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                contents = [archive.read(name) for name in archive.namelist()]
        found += [path for content in contents if MARKER.encode() in content]
    return found


@pytest.fixture
def course(tmp_path):
    """A built-in challenge, which is given secret tests without being copied."""
    write(tmp_path / "course/course.toml", 'challenges = ["word-count"]')
    write(tmp_path / "course/challenges/word_count/secret/test_exam.py", SECRET)
    write(tmp_path / "course/challenges/word_count/secret/line.txt", f"{MARKER} plays")
    return tmp_path / "course"


def test_a_handout_has_only_their_number(course):
    dojo = course.parent / "dojo"
    run("init", dojo, cwd=course)
    write(dojo / "challenges/word_count/word_count.py", TELLTALE)
    shown = run("check", "word-count", cwd=dojo)
    assert "10/10" in shown and "not final: your mark also depends on 2 secret tests" in shown
    assert "also depends on secret tests" in run("list", cwd=dojo)
    run("init", ".", cwd=dojo)
    assert "and 2 secret" in run("check", cwd=dojo) and files_with_the_marker(dojo) == []
    write(dojo / "class/s1/word_count.py", TELLTALE)
    assert_clear_error(mrdojo("grade", "class", "--out", "out", cwd=dojo), "lacks the secret tests")


def test_grade_counts_them_and_shows_them_to_the_instructor_alone(course):
    write(course / "sheet.csv", CANVAS)
    write(course / "class/one_101_1_word_count.py", TELLTALE)
    write(course / "class/two_102_2_word_count.py", solution_of("word-count"))
    run("grade", "class", "--out", "out", "--sheet", "sheet.csv", cwd=course)
    out = course / "out"
    assert scores(out) == {"one_101": "8", "two_102": "10"}
    assert "a rare word (secret)" in (out / "feedback/two_102.html").read_text(encoding="utf-8")
    assert files_with_the_marker(out / "feedback", *out.glob("upload-*"), out / "grades.csv") == []
    assert files_with_the_marker(out / "report.html")

    shutil.rmtree(course / "challenges")
    assert_clear_error(mrdojo("grade", "--out", "out", cwd=course), "word_count/secret")


def test_gradescope_counts_them(course, tmp_path):
    run("export", "gradescope", "a.zip", cwd=course)
    autograder = tmp_path / "autograder"
    shutil.unpack_archive(course / "a.zip", autograder / "source")
    write(autograder / "submission/word_count.py", TELLTALE)
    kit = {"PYTHONPATH": str(autograder / "source/kit")}
    finished = python("-P", "-m", "mrdojo.classroom.platforms.gradescope", autograder, env=kit)
    results = json.loads((autograder / "results/results.json").read_bytes())
    assert results["score"] == 8 and files_with_the_marker(autograder / "results") == []
    assert MARKER in finished.stdout and results["stdout_visibility"] == "hidden"


def test_nbgrader_counts_them(course):
    pytest.importorskip("nbgrader", reason="needs the notebooks extra")

    def nbgrader(*args):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        finished = python("-m", "nbgrader", *args, cwd=root, env={"PATH": path})
        assert finished.returncode == 0, finished.stderr

    root = course / "nb"
    run("export", "nbgrader", root, cwd=course)
    nbgrader("generate_assignment", "word-count")
    work = shutil.copytree(root / "release/word-count", root / "submitted/s1/word-count")
    write(work / "word_count.py", TELLTALE)
    write(root / "results/adjustments.csv", "student,bonus\ns1,0.5")
    nbgrader("autograde", "word-count")
    nbgrader("generate_feedback", "word-count")
    nbgrader("export")
    assert [row["score"] for row in table(root / "grades.csv")] == ["8.5"]
    assert files_with_the_marker(root / "release", root / "autograded", root / "feedback") == []


def test_a_secret_test_that_the_solution_fails_stops_the_handout(course):
    write(course / "challenges/word_count/secret/test_slip.py", "def test_slip(job):\n    assert 0")
    assert_clear_error(mrdojo("init", "dojo", cwd=course), "own solution", "test_slip")


def test_with_a_secret_model_a_student_checks_only_the_worked_example(tmp_path):
    solution = private_course(tmp_path)
    folder = tmp_path / "challenges/first_seen"
    write(folder / "secret/model.py", (folder / "model.py").read_text() + f"# {MARKER}")
    (folder / "model.py").unlink()
    write(folder / "secret/test_exam.py", "def test_passes(job):\n    pass")
    dojo = tmp_path / "dojo"
    run("init", dojo, cwd=tmp_path)
    assert files_with_the_marker(dojo) == []

    for job, status in {solution: "passed", solution.replace("min(", "max("): "failed"}.items():
        write(dojo / "challenges/first_seen" / JOB, job)
        [result] = json.loads(mrdojo("check", ID, "--json", cwd=dojo).stdout)
        assert [(c["title"], c["status"]) for c in result["checks"]] == [
            ("the worked example", status)
        ]
        assert "This is not your mark" in " ".join(result["notes"])
    write(tmp_path / "class/s1" / JOB, solution)
    run("grade", "class", "--out", "out", cwd=tmp_path)
    page = (tmp_path / "out/feedback/s1.html").read_text(encoding="utf-8")
    assert scores(tmp_path / "out") == {"s1": "10"} and page.count("test_passes (secret)") == 1
