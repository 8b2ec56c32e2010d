"""A results folder holds one assignment whole, whatever order its work is graded in."""

import errno
import itertools
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from classes import (
    BOTH,
    CANVAS,
    COUNT,
    INDEX,
    grade,
    hand_in,
    published,
    quick,  # noqa: F401
    scores,
    upload,
    uploaded,
)
from mrdojo.classroom.store import open_store
from mrdojo.errors import UserError
from support import assert_clear_error, mrdojo, needs_confinement, write

with_quick_checks = pytest.mark.usefixtures("quick")
CLASS = {"s1": "10 4", "s2": "8 0", "s3": "6 6"}


@pytest.fixture
def graded(quick):  # noqa: F811
    write(Path("course.toml"), BOTH)
    write(Path("sheet.csv"), CANVAS)
    for student, tenths in {"s1": (10, 4), "s2": (8, None), "s3": (6, 6)}.items():
        hand_in("class", student, *tenths)
    grade("class", sheet="sheet.csv")
    assert scores() == CLASS and uploaded() == ["70.00", "40.00", "60.00"]


def test_one_challenge_leaves_the_other_and_keeps_the_total_whole(graded):
    hand_in("class", "s1", 9, 9)
    hand_in("class", "s4", 1, 2)
    shutil.rmtree("class/s3")
    shown = grade("class", challenges=(COUNT,))
    assert scores() == CLASS | {"s1": "9 4", "s4": "1 2"} and uploaded()[0] == "65.00"
    assert "s1, word-count: was 10 of 10, now 9 of 10 (the job is now s1/word_count.py)" in shown


def test_one_challenge_does_not_check_the_others_again(graded):
    write(Path("course.toml"), BOTH + "[limits]\nseconds = 9")
    shown = grade("class", challenges=(INDEX,))
    assert "2 checked now" in shown and "3 marks for other challenges are from tests" in shown
    assert "3 checked now" in grade()


def test_late_work_joins_the_class_and_outlasts_its_regrading(graded):
    hand_in("late", "s2", index=7)
    hand_in("late", "s3", count=9)
    shutil.make_archive("late", "zip", "late")
    assert "kept from earlier runs: s1" in grade("late.zip")
    wanted = CLASS | {"s2": "8 7", "s3": "9 6"}
    assert scores() == wanted
    os.remove("late.zip")
    assert "Newer work counts in place of that in class: s3's word-count" in grade("class")
    shutil.copytree("class", "downloaded again")
    grade("downloaded again")
    assert scores() == wanted and uploaded() == ["70.00", "75.00", "75.00"]
    hand_in("class", "s3", count=2)
    grade("class")
    assert scores()["s3"] == "2 6"


def test_a_student_leaves_with_their_page_and_their_code(graded):
    shutil.rmtree("class/s3")
    assert "s3, word-count: was 6 of 10 (no longer in this assignment)" in grade("class")
    assert sorted(os.listdir("out/feedback")) == ["s1.html", "s2.html"] and uploaded()[2] == ""
    assert len(os.listdir("out/private/jobs")) == 3
    grade(drop=("s2", INDEX))
    assert scores() == {"s1": "10"}


def test_a_few_students_saved_over_the_class_remove_nobody(graded):
    for student in ("s2", "s4", "s4", "s5"):
        shutil.rmtree("class")
        hand_in("class", student, 5, 5)
        grade("class")
    assert scores() == CLASS | {"s2": "5 5", "s4": "5 5", "s5": "5 5"}


@with_quick_checks
@pytest.mark.parametrize("folder", ["one_101", "s1"])
def test_work_by_e_mail_keeps_the_students_row(folder):
    write(Path("sheet.csv"), CANVAS)
    upload("one_101_9001_word_count.py", 2)
    grade("class", sheet="sheet.csv")
    hand_in("mail", folder, 9)
    grade("mail")
    assert uploaded() == ["90.00", "", ""] and scores() == {"one_101": "9"}


def test_the_course_and_sheet_are_found_from_anywhere(graded, monkeypatch, tmp_path):
    write(Path("course.toml"), BOTH + "[points]\nword-count = 30")
    write(Path("elsewhere/course.toml"), 'challenges = ["tf-idf"]')
    os.remove("sheet.csv")
    monkeypatch.chdir("elsewhere")
    grade("../class", out="../out")
    assert uploaded("../out/upload-sheet.csv")[0] == "85.00"
    os.rename("../course.toml", "../other.toml")
    with pytest.raises(UserError, match="it is gone. Name the course file with --course"):
        grade(out="../out")


def test_a_course_that_moves_with_its_results_is_the_same(graded, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("moved") / "course"))
    write(Path("course.toml"), BOTH + "[points]\nword-count = 20")
    shutil.rmtree("class/s3")
    grade("class")
    assert scores() == {"s1": "20 4", "s2": "16 0"}


@with_quick_checks
def test_the_challenges_are_remembered_and_grow_only_when_named():
    write(Path("sheet.csv"), CANVAS)
    hand_in("class", "s1", 10, 4)
    grade("class", challenges=(COUNT,), sheet="sheet.csv")
    assert "Jobs for inverted-index were left out" in grade("class") and scores() == {"s1": "10"}
    with pytest.raises(UserError, match="would change every total"):
        grade("class", challenges=(INDEX,))
    grade(challenges=(COUNT, INDEX))
    assert scores() == {"s1": "10 4"}


@with_quick_checks
def test_one_late_students_extra_job_is_no_new_challenge():
    hand_in("class", "s1", 10)
    hand_in("late", "s2", 5, 5)
    grade("class")
    grade("late")
    assert scores() == {"s1": "10", "s2": "5"}


def test_another_assignment_is_refused(graded):
    before = published()
    write(Path("next week/s1/tf_idf.py"), "EARNS = 1")
    with pytest.raises(UserError, match="its own --out"):
        grade("next week")
    write(Path("course.toml"), 'challenges = ["tf-idf"]')
    with pytest.raises(UserError, match="which the course file does not list"):
        grade("class")
    assert published() == before


@pytest.mark.parametrize("name", ["grades.csv", "upload-sheet.csv", "feedback/s2.html"])
def test_an_edit_by_hand_is_never_written_over(graded, name):
    edited = write(Path("out", name), Path("out", name).read_bytes().replace(b"8", b"9") + b" ")
    before = published()
    shutil.rmtree("class/s2")
    with pytest.raises(UserError, match="changed by hand.*adjustments.csv"):
        grade("class")
    assert published() == before
    kept = edited.rename(edited.with_stem("mine"))
    grade("class")
    assert kept.exists() and "s2" not in scores()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_files_mode_lasts_and_an_old_sheet_does_not(graded):
    os.chmod("out/grades.csv", 0o600)
    hand_in("class", "s1", 1)
    os.rename("sheet.csv", "newer.csv")
    grade("class", sheet="newer.csv")
    assert os.stat("out/grades.csv").st_mode & 0o777 == 0o600 and scores()["s1"] == "1 4"
    assert [path.name for path in Path("out").glob("upload-*")] == ["upload-newer.csv"]


def test_a_held_mark_is_in_no_total(graded):
    hand_in("class", "s1/again", index=9)
    shown = grade("class")
    assert scores()["s1"] == "10 needs-review" and uploaded()[0] == ""
    assert "now held" in shown and "no mark (the mark for inverted-index is held)" in shown
    assert "of 20" not in Path("out/feedback/s1.html").read_text(encoding="utf-8")


def test_a_full_disk_at_any_write_loses_nothing(graded, monkeypatch):
    before, write_bytes = published(), Path.write_bytes
    shutil.copytree("out", "as it was")
    hand_in("class", "s2", 3, 3)
    grade("class")
    after = published()
    for room in itertools.count():
        shutil.rmtree("out")
        shutil.copytree("as it was", "out")
        writes = itertools.count()

        def failing(path, content, writes=writes, room=room):
            if path.suffix == ".part" and next(writes) >= room:
                write_bytes(path, content[:5])
                raise OSError(errno.ENOSPC, "No space left on device")
            return write_bytes(path, content)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", failing)
            try:
                grade("class")
                break
            except UserError as error:
                assert "No space left on device. Nothing that was saved is lost" in str(error)
        assert published() in (before, after)
        assert "s2, word-count: was 8 of 10, now 3" in grade("class") and published() == after
    assert room > 10


def test_a_sheet_that_is_open_in_excel(graded, monkeypatch):
    replace = Path.replace

    def as_on_windows(draft, target):
        if target.parts[-2:] == ("out", "upload-sheet.csv"):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        grade("class")  # Nothing has changed, so nothing is written.
        hand_in("class", "s1", 0)
        with pytest.raises(UserError, match="upload-sheet.csv: .* open in Excel .* close it"):
            grade("class")
    grade("class")
    assert uploaded()[0] == "20.00"


@with_quick_checks
@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_runs_equals_one_full_run(seed):
    chance, versions = random.Random(seed), itertools.count()
    write(Path("course.toml"), BOTH)
    write(Path("sheet.csv"), CANVAS)
    files = {COUNT: "word_count.py", INDEX: "inverted_index.py"}
    graded_work, late_students = {}, set()

    def new_job(folder, student, challenge):
        code = f"EARNS = {chance.randrange(11)}  # version {next(versions)}"
        write(Path(folder, student, files[challenge]), code)
        return {(student, challenge): code}

    ungraded = {}
    for student, challenge in itertools.product(["s1", "s2", "s4", "s5"], files):
        graded_work |= new_job("class", student, challenge)
    grade("class", sheet="sheet.csv")
    for step in range(8):
        kind = chance.choice(["full", "one challenge", "one student"])
        if kind == "one student":
            student, folder = chance.choice(["s1", "s2", "s3"]), chance.choice(["late", f"l{step}"])
            folder += student  # A folder that is graded again stands for all that it held.
            for challenge in chance.sample(sorted(files), chance.randint(1, 2)):
                graded_work |= new_job(folder, student, challenge)
            late_students.add(student)
            grade(shutil.make_archive(folder, "zip", folder) if student == "s3" else folder)
            continue
        ungraded |= new_job(
            "class", chance.choice(["s1", "s2", "s4"]), chance.choice(sorted(files))
        )
        if kind == "full" and chance.random() < 0.3 and Path("class/s5").exists():
            shutil.rmtree("class/s5")
            graded_work = {key: code for key, code in graded_work.items() if key[0] != "s5"}
        named = tuple(files) if kind == "full" else (chance.choice(sorted(files)),)
        grade("class", challenges=() if kind == "full" else named)
        graded_work |= {key: ungraded.pop(key) for key in list(ungraded) if key[1] in named}

    for (student, challenge), code in graded_work.items():
        write(Path("all", student, files[challenge]), code)
    grade("all", out="fresh", sheet="sheet.csv")
    assert published("out") == published("fresh")


@pytest.mark.parametrize(
    ("text", "phrase"), [('{"format": 3}', "newer mrdojo"), ('{"format": 2, "stu', "damaged")]
)
def test_a_record_that_cannot_be_read_is_named(graded, text, phrase):
    write(Path("out/private/assignment.json"), text)
    with pytest.raises(UserError, match=f"assignment.json: .*{phrase}"):
        grade("class")


@pytest.fixture
def old_course(tmp_path):
    """A course, its class and its results, as the first release wrote them."""
    shutil.unpack_archive(Path(__file__).parents[1] / "released/graded_by_0.1.0.zip", tmp_path)
    return tmp_path


def test_results_that_an_older_kit_stored_are_still_read(old_course):
    with open_store(old_course / "results") as store:
        results = [store.get(path.stem) for path in store.folder.glob("results/*")]
    assert sorted(result.score for result in results) == [0, 0, 8]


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
