"""A course's own shares for the levels, wherever a mark is made or shown."""

import json
from pathlib import Path

import pytest

from classes import ID, JOB, private_course
from mrdojo.catalog.course import Shares, read_course
from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.classroom.platforms.nbgrader.cells import cell_points
from mrdojo.classroom.platforms.nbgrader.export import export_course
from mrdojo.errors import UserError
from support import mrdojo_in_process, needs_confinement, write

TESTS = """
import pytest

def test_correct(job):
    pass

@pytest.mark.robust
def test_robust(job):
    pass

@pytest.mark.scalable
def test_scalable(job):
    assert b"WASTEFUL" not in job.judge.job.files["first_seen.py"]
"""


def set_shares(root, correct, robust, scalable):
    shares = f"correct = {correct}\nrobust = {robust}\nscalable = {scalable}"
    return write(root / "course.toml", f'challenges = ["{ID}"]\n[shares]\n{shares}')


@pytest.fixture
def course(tmp_path):
    solution = private_course(tmp_path)
    write(tmp_path / "challenges/first_seen/test_first_seen.py", TESTS)
    write(tmp_path / "class/one" / JOB, solution + "# WASTEFUL")
    return tmp_path


@pytest.mark.slow
@needs_confinement
def test_grading_and_the_handout_follow_the_shares(course):
    def grade():
        return mrdojo_in_process("grade", "class", "--out", "out", cwd=course).output

    grade()
    set_shares(course, 30, 20, 50)
    assert "was 8 of 10, now 5 of 10" in grade()
    assert "0 of 5" in (course / "out/feedback/one.html").read_text(encoding="utf-8")

    set_shares(course, 70, 30, 0)
    mrdojo_in_process("init", "dojo", cwd=course)
    assert "| `scalable` | 0% |" in (course / "dojo/challenges/README.md").read_text("utf-8")
    job = course / "class/one" / JOB
    checked = mrdojo_in_process("check", ID, "--job", job, "--json", cwd=course / "dojo")
    [result] = json.loads(checked.stdout)
    assert (result["score"], list(result["levels"].values())) == (10, [7, 3, 0])
    assert result["notes"] == ["The scalable level is worth no points in this course."]


def test_nbgraders_cells_follow_the_shares(course):
    read = read_course(set_shares(course, 75, 0, 25))
    export_course(course / "nb", read, read.chosen)
    cells = json.loads(Path(course, "nb/source", ID, "first_seen.ipynb").read_bytes())["cells"]
    rules = [cell["metadata"]["nbgrader"] for cell in cells]
    assert [rule["points"] for rule in rules if rule["grade"]] == [7.5, 0, 2.5]
    assert read_course(course / "nb/course.toml").file.shares == Shares(75, 0, 25)

    result = ChallengeResult(ID, 7.5, 10, shares=Shares(75, 0, 25))
    result.levels = {"correct": 7.5, "robust": 0, "scalable": 0}
    result.checks = [CheckResult("test", "", "robust", "passed")]
    assert [cell_points(result, "correct", worth) for worth in (7.5, 6)] == [7.5, 6]
    assert [cell_points(result, "robust", worth) for worth in (0, 2)] == [0, 2]


def test_shares_must_add_up(tmp_path):
    with pytest.raises(UserError, match=r"course.toml: .*add up to 100, .* robust is 20"):
        read_course(write(tmp_path / "course.toml", "[shares]\ncorrect = 50"))
