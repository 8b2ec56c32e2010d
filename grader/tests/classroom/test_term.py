"""A term with the real command and the real checks, and marks that never go stale."""

import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from classes import (
    CANVAS,
    ID,
    JOB,
    TESTS,
    adjust,
    private_course,
    published,
    scores,
    table,
    uploaded,
)
from support import assert_clear_error, mrdojo, needs_confinement, write

pytestmark = needs_confinement


def without_and(solution):
    """It leaves out one word, which only the second test may ask for."""
    heading = "def mapper(self, docno, line):"
    return solution.replace(heading, f"{heading}\n        line = line.replace(' and ', ' ')")


@pytest.mark.slow
def test_a_whole_term(tmp_path, monkeypatch):
    def run(*args, cwd="."):
        finished = mrdojo(*args, cwd=cwd)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    monkeypatch.chdir(tmp_path)
    solution = private_course(tmp_path)
    write(Path("shared/word.txt"), "and")  # A test that is too strict, and costs everyone marks.
    solution = without_and(solution)
    write(Path("sheet.csv"), CANVAS + '"Four, Student",104,s4,A,\n"Five, Student",105,s5,A,\n')

    # Hand out, and collect.
    run("init", "dojo")
    write(Path("dojo/challenges/first_seen", JOB), solution)
    run("submit", "-o", "work.zip", cwd="dojo")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.write("dojo/work.zip", "one_101_9001_work.zip")
        download.writestr(f"two_LATE_102_9002_{JOB}", solution)
        download.writestr(f"three_103_9003_{JOB}", "def (:")
    run("grade", "submissions.zip", "--out", "out", "--sheet", "sheet.csv")
    assert scores() == {"one_101": "3", "three_103": "0", "two_102": "2.7"}

    # Excuse one student, override another's mark, and mend the test.
    decisions = "student,score,note\ns4,excused,\nthree_103,2.5,Only a slip of the pen.\n"
    adjust(decisions)
    write(Path("shared/word.txt"), "war")
    shown = run("grade", "--out", "out")
    assert "one_101, first-seen: was 3 of 10, now 10 of 10 (the tests, their data," in shown

    # Late work comes by e-mail, and is graded from another folder. Then the class is graded again.
    write(Path("mail/late/s5", JOB), solution)
    adjust(decisions.replace("note", "note,days_late") + "s5,,,2\n")
    assert "0 checked now" in run("grade", "late", "--out", "../out", cwd="mail")
    assert "Marks that changed" not in run("grade", "submissions.zip", "--out", "out")

    # The table, the sheet, the pages and the totals agree.
    marks = {"one_101": "10", "two_102": "9", "three_103": "2.5", "s5": "9"}
    assert scores() == marks | {"104": "excused"}
    assert uploaded() == ["100.00", "90.00", "25.00", "EX", "90.00"]
    for student, score in marks.items():
        page = Path(f"out/feedback/{student}.html").read_text(encoding="utf-8")
        assert f"{score} of 10" in page and f"{10 * float(score):g} of 100" in page
    with zipfile.ZipFile("out/upload-feedback.zip") as archive:
        assert b"Only a slip of the pen." in archive.read("three_103_9003_feedback.html")
    write(Path("totals.csv"), run("total", "out"))
    assert {row["student"]: row["total"] for row in table("totals.csv")} == marks | {"104": ""}


@pytest.mark.slow
def test_a_mark_follows_a_module_that_another_challenge_imported_first(tmp_path):
    def marks():
        finished = mrdojo("grade", "class", "--out", "out", cwd=tmp_path)
        return scores(tmp_path / "out")["one"], finished.stdout

    solution = private_course(tmp_path)
    write(tmp_path / "solutions/second.py", solution)
    solution = without_and(solution)
    twin = shutil.copytree(tmp_path / "challenges/first_seen", tmp_path / "challenges/second")
    (twin / "test_first_seen.py").rename(twin / "test_second.py")
    (twin / JOB).rename(twin / "second.py")
    write(tmp_path / "course.toml", f'challenges = ["{ID}", "second"]')
    for name in (JOB, "second.py"):
        write(tmp_path / "class" / "one" / name, solution)
    assert marks()[0] == "10 10"
    write(tmp_path / "shared" / "wording.py", "def wanted_word(): return 'and'")
    assert marks()[0] == "3 3"
    write(twin / "test_second.py", TESTS.replace("wanted_word() in", "'war' in"))
    found, shown = marks()
    assert found == "3 10" and "1 checked now" in shown


BROKEN_LAW = """
import pytest
from mrdojo.catalog.cases import Case

def test_a_line(job):
    job.check(Case.of("war and peace"))

@pytest.mark.scalable
def test_law(job):
    job.check_shuffle_growth(lambda rng, count: Case.of(*["war"] * count), "no-local-aggregation")
"""


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["model", "law", "no solution"])
def test_a_challenge_that_its_own_solution_fails_marks_nobody(tmp_path, slip):
    solution = private_course(tmp_path)
    write(tmp_path / "class/s1" / JOB, solution)
    assert mrdojo("grade", "class", "--out", "out", cwd=tmp_path).returncode == 0
    before, folder = published(tmp_path / "out"), tmp_path / "challenges/first_seen"
    commands = [["grade", "--out", "out"], ["export", "gradescope", "a.zip"]]
    commands += [["export", "nbgrader", "nb"]] if find_spec("nbgrader") else []
    if slip == "model":
        write(folder / "model.py", (folder / "model.py").read_text() + "\nsolve = lambda case: {}")
    elif slip == "law":
        write(folder / "test_first_seen.py", BROKEN_LAW)
        write(tmp_path / "solutions" / JOB, solution.replace("def combiner", "def unused"))
    else:
        (tmp_path / "solutions" / JOB).unlink()
    for command in commands if slip == "no solution" else [*commands, ["init", "dojo"]]:
        assert_clear_error(mrdojo(*command, cwd=tmp_path), "first-seen", "solution")
    assert published(tmp_path / "out") == before
    assert not any((tmp_path / name).exists() for name in ("a.zip", "nb", "dojo"))


@pytest.mark.slow
@pytest.mark.parametrize("private", ["", 'private = ["../exam"]\n'])
def test_a_student_takes_a_new_course_file_for_a_private_challenge(tmp_path, private):
    private_course(tmp_path / "course")
    mrdojo("init", tmp_path / "dojo", cwd=tmp_path / "course")
    write(tmp_path / "new.toml", f'{private}challenges = ["{ID}", "word-count"]')
    finished = mrdojo("init", "dojo", "--course", "new.toml", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    listed = mrdojo("list", cwd=tmp_path / "dojo").stdout
    assert ID in listed and "word-count" in listed
