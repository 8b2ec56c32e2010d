"""Results folders, and a workspace, that earlier releases wrote still open whole.

Each zip was written by that release's own commands. In the second, the folders that its records
name were renamed to /course and /kit, and the workspace has lost its `data/`.
"""

import json
import shutil
from pathlib import Path

import pytest

from classes import scores, table, uploaded
from mrdojo.classroom.results.store import open_store
from support import assert_clear_error, mrdojo, needs_confinement, write


@pytest.fixture
def old_course(tmp_path):
    """A course, its class and its results, as the first release wrote them."""
    shutil.unpack_archive(Path(__file__).with_name("graded_by_0.1.0.zip"), tmp_path)
    return tmp_path


def test_results_that_an_older_kit_stored_are_still_read(old_course):
    with open_store(old_course / "results") as store:
        results = [store.get(path.stem) for path in store.folder.glob("results/*")]
    assert sorted(result.score for result in results) == [0, 0, 8]


@pytest.mark.slow
@needs_confinement
def test_a_folder_of_the_first_release_keeps_its_seed_marks_and_edits(old_course):
    def run(*args, cwd=old_course):
        return mrdojo("grade", *args, "--out", old_course / "results", cwd=cwd)

    out = old_course / "results"
    seed = json.loads((out / "private" / "seed.json").read_bytes())["secret"]
    typed = (out / "grades.csv").read_bytes().replace(b"101,word-count,0,", b"101,word-count,3,")
    write(out / "grades.csv", typed)
    write(old_course / "late" / "three" / "word_count.py", "def (:")
    assert_clear_error(run("late"), "grade the whole class into it once")
    assert_clear_error(run("../class", cwd=old_course / "late"), "Name it once with --course")
    finished = run("class")
    assert finished.returncode == 0 and "Marks that changed" not in finished.stdout
    assert scores(out) == {"one_101": "3 0", "two_102": "7.2 0"}
    assert json.loads((out / "private" / "seed.json").read_bytes())["secret"] == seed
    assert (out / "before-upgrade" / "grades.csv").read_bytes() == typed
    assert [path.parent.name for path in out.rglob("upload-sheet.csv")] == ["before-upgrade"]


@pytest.fixture
def second_course(tmp_path):
    """Its class has late, e-mailed, held, chosen, excused and dropped work."""
    shutil.unpack_archive(Path(__file__).with_name("graded_by_0.2.0.zip"), tmp_path)
    return tmp_path


@pytest.mark.slow
@needs_confinement
def test_a_folder_of_the_second_release_keeps_every_mark(second_course):
    def run(*args):
        finished = mrdojo(*args, cwd=second_course)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def columns():
        kept = ("student", "challenge", "score", "status", "late", "file", "note")
        return [[row[name] for name in kept] for row in table(second_course / "results/grades.csv")]

    before, totals = columns(), run("total", "results")
    assert 'one_101,"One, Student",30,30,30,100' in totals
    assert "Marks that changed" not in run("grade", "--out", "results")
    assert columns() == before and run("total", "results") == totals
    assert uploaded(second_course / "results/upload-sheet.csv") == (
        ["100.00", "30.00", "", "50.00", "EX"]
    )
    # The job that came by e-mail still outlasts the class's download.
    shown = run("grade", "class", "--out", "results", "--drop", "six_106")
    assert "Marks that changed" not in shown and columns() == before


@pytest.mark.slow
@needs_confinement
def test_a_folder_of_the_second_release_misses_its_own_tests(second_course):
    shutil.rmtree(second_course / "challenges/word_count")
    finished = mrdojo("grade", "--out", "results", cwd=second_course)
    assert_clear_error(finished, "test_the_courses_own", "challenges/word_count")


@pytest.mark.slow
def test_a_workspace_of_the_second_release_keeps_its_work_and_progress(second_course):
    workspace = second_course / "workspace"
    job = workspace / "challenges/first_seen/first_seen.py"
    solved = job.read_bytes()
    assert "20/20" in mrdojo("list", cwd=workspace).stdout
    assert "Hint 2 of" in mrdojo("hint", "word-count", cwd=workspace).stdout
    assert mrdojo("init", ".", cwd=workspace).returncode == 0 and job.read_bytes() == solved
    assert mrdojo("check", "first-seen", cwd=workspace).returncode == 0
