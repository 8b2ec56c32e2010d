"""A results folder holds one assignment whole, whatever order its work is graded in."""

import errno
import itertools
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
from mrdojo.catalog.challenges import find
from mrdojo.errors import UserError
from support import write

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


def test_only_drop_removes_a_student_with_their_page_and_their_code(graded):
    shutil.rmtree("class/s3")
    assert "kept from earlier runs: s3" in grade("class") and scores() == CLASS
    assert "s3, word-count: was 6 of 10 (no longer in this assignment)" in grade(drop=("103",))
    assert sorted(os.listdir("out/feedback")) == ["s1.html", "s2.html"] and uploaded()[2] == ""
    assert len(os.listdir("out/private/jobs")) == 3
    grade(drop=("s2", COUNT))
    assert scores() == {"s1": "4"}


def test_a_reused_folder_loses_nobodys_work(graded):
    for students in (["s2", "s4"], ["s2"], ["s5"]):
        shutil.rmtree("email", ignore_errors=True)
        for student in students:
            hand_in("email", student, *([7, None] if len(students) == 2 else [None, 3]))
        grade("email")
    assert scores() == CLASS | {"s2": "7 3", "s4": "7 0", "s5": "0 3"}


def test_a_folder_can_go_back_to_its_earlier_job(graded):
    for tenths in (3, 10):
        hand_in("class", "s1", tenths)
        grade("class")
        assert scores()["s1"] == f"{tenths} 4"


def test_a_starter_or_a_report_never_replaces_work(graded):
    write(Path("mail/s3/word_count.py"), find(COUNT).starter.read_bytes())
    write(Path("mail/s3/report.pdf"), b"%PDF\0")
    grade("mail")
    assert scores() == CLASS


def test_an_unused_job_holds_a_mark_until_newer_work_or_a_better_name_comes(graded):
    misnamed = write(Path("class/s4/homework.py"), "class Job(LineJob):\n    EARNS = 7")
    write(Path("class/s3/draft.rar"), "?")
    grade("class")
    assert scores()["s3"] == scores()["s4"] == "needs-review needs-review"
    misnamed.rename("class/s4/word_count.py")
    hand_in("mail", "s3", 5)
    grade("mail")
    grade("class")
    assert (scores()["s3"], scores()["s4"]) == ("5 needs-review", "7 0")


@with_quick_checks
def test_a_student_is_one_person_whichever_name_comes_first():
    write(Path("sheet.csv"), CANVAS)
    hand_in("mail", "S1", 9, 9)
    grade("mail", sheet="sheet.csv")
    for name in ("one", "renamed"):
        shutil.rmtree("class", ignore_errors=True)
        upload(f"{name}_101_9001_word_count.py", 2)
        grade("class")
        assert scores() == {f"{name}_101": "2 9"} and uploaded()[0] == "55.00"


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
    grade("class")
    assert scores() == {"s1": "20 4", "s2": "16 0", "s3": "12 6"}


@pytest.mark.parametrize("options", [{}, {"course_file": "course.toml"}])
def test_results_that_are_copied_without_their_tests_are_not_marked_by_the_kits(
    graded, monkeypatch, tmp_path_factory, options
):
    shutil.copytree(find(COUNT).folder, "challenges/word_count")
    grade()
    copy = tmp_path_factory.mktemp("copied") / "course"
    monkeypatch.chdir(shutil.copytree(".", copy, ignore=shutil.ignore_patterns("challenges")))
    with pytest.raises(UserError, match="own tests, in .* Put challenges/word_count"):
        grade(**options)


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
def test_the_first_run_fixes_the_challenges():
    hand_in("class", "s1", 10)
    hand_in("late", "s2", 5, 5)
    hand_in("late", "s3", 5, 5)
    grade("class")
    grade("late")
    assert scores() == {"s1": "10", "s2": "5", "s3": "5"}


@pytest.mark.slow
@with_quick_checks
@pytest.mark.parametrize(
    ("answer", "wanted"),
    [({"challenges": (COUNT, INDEX)}, ["75.00", "50.00"]), ({"drop": (INDEX,)}, ["100.00"] * 2)],
)
@pytest.mark.parametrize("graded_before", [False, True])
def test_a_sheet_needs_to_be_told_of_a_challenge_that_not_all_did(graded_before, answer, wanted):
    write(Path("sheet.csv"), CANVAS)
    hand_in("class", "s1", 10, 5)
    hand_in("class", "s2", 10)
    if graded_before:
        grade("class")
    with pytest.raises(UserError, match="only some .* --challenge word-count --challenge inv"):
        grade("class", sheet="sheet.csv")
    grade("class", sheet="sheet.csv", **answer)
    assert uploaded()[:2] == wanted


def test_another_assignment_is_refused(graded):
    before = published()
    write(Path("next week/s1/tf_idf.py"), "EARNS = 1")
    with pytest.raises(UserError, match="its own --out"):
        grade("next week")
    write(Path("course.toml"), 'challenges = ["tf-idf"]')
    with pytest.raises(UserError, match="which the course file does not list"):
        grade("class")
    assert published() == before


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grades.csv", "upload-sheet.csv", "feedback/s2.html"])
def test_an_edit_by_hand_is_never_written_over(graded, name):
    edited = write(Path("out", name), Path("out", name).read_bytes().replace(b"8", b"9") + b" ")
    before = published()
    with pytest.raises(UserError, match="changed by hand.*adjustments.csv"):
        grade(drop=("s2",))
    assert published() == before
    kept = edited.rename(edited.with_stem("mine"))
    grade(drop=("s2",))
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


@pytest.mark.slow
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


@pytest.mark.slow
@with_quick_checks
@pytest.mark.parametrize("seed", range(12))
def test_any_sequence_of_runs_gives_each_student_their_newest_job_and_worst_lateness(seed):
    """The downloads, the e-mail folder and the sheet are all saved over their earlier selves."""
    chance, numbers = random.Random(seed), itertools.count(9000)
    write(Path("course.toml"), BOTH + "[late]\npercent = 10")
    files = {COUNT: "word_count.py", INDEX: "inverted_index.py"}
    logins = {"101": "s1", "102": "s2", "103": "s3"}
    on_canvas, tenths, late = {}, {}, set()

    def new_job(user, challenge):
        tenths[user, challenge] = chance.randrange(11)
        return f"EARNS = {tenths[user, challenge]}  # version {next(numbers)}"

    def upload_to_canvas(user, challenge):
        flag = chance.choice(["", "", "LATE_"])
        name = f"name_{flag}{user}_{next(numbers)}_{files[challenge]}"
        on_canvas[user, challenge] = name, new_job(user, challenge)
        late.update([(user, challenge)] if flag else [])

    def grade_afresh(folder, contents, maximum):
        shutil.rmtree(folder, ignore_errors=True)
        for name, code in contents:
            write(Path(folder, name), code)
        write(Path("sheet.csv"), CANVAS.replace("100.00", f"{maximum}.00"))
        zipped = chance.random() < 0.3
        source = shutil.make_archive(folder, "zip", folder) if zipped else folder
        grade(source, sheet="sheet.csv")

    for user in logins:
        upload_to_canvas(user, COUNT)
    grade_afresh("class", on_canvas.values(), 100)
    for _ in range(8):
        user, challenge = chance.choice(sorted(logins)), chance.choice(sorted(files))
        kind, maximum = chance.choice(["mail", "upload", "download"]), chance.choice([20, 100])
        if kind == "mail":
            mail = [(f"{logins[user]}/{files[challenge]}", new_job(user, challenge))]
            grade_afresh("email", mail, maximum)
        else:
            if kind == "upload":
                upload_to_canvas(user, challenge)
            users = {user, *chance.sample(sorted(logins), chance.randint(0, 3))}
            download = [file for (owner, _), file in on_canvas.items() if owner in users]
            grade_afresh(chance.choice(["class", "class (1)"]), download, maximum)

        def mark(key):
            return round(tenths.get(key, 0) * (0.9 if key in late else 1), 2)

        marks = {user: [mark((user, challenge)) for challenge in files] for user in logins}
        assert scores() == {f"name_{user}": f"{a:g} {b:g}" for user, (a, b) in marks.items()}
        assert uploaded() == [f"{sum(both) * maximum / 20:.2f}" for both in marks.values()]

    before = published()
    assert "Marks that changed" not in grade() and published() == before


@pytest.mark.parametrize(
    ("text", "phrase"), [('{"format": 4}', "newer mrdojo"), ('{"format": 2, "stu', "damaged")]
)
def test_a_record_that_cannot_be_read_is_named(graded, text, phrase):
    write(Path("out/private/assignment.json"), text)
    with pytest.raises(UserError, match=f"assignment.json: .*{phrase}"):
        grade("class")
