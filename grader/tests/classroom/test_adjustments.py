"""adjustments.csv, late rules, feedback that goes back, and a term's totals."""

import zipfile
from pathlib import Path

import pytest

from classes import (
    BOTH,
    CANVAS,
    adjust,
    grade,
    hand_in,
    job,
    quick,  # noqa: F401
    scores,
    table,
    upload,
    uploaded,
)
from mrdojo.classroom.totals import totals_csv
from mrdojo.errors import UserError
from support import write

pytestmark = pytest.mark.usefixtures("quick")

LATE = "[late]\ndue = 2030-03-01T12:00:00-05:00\npercent_per_day = 10\n"
WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Feedback comments"\n'
)


@pytest.fixture
def canvas():
    write(Path("course.toml"), BOTH + LATE)
    write(Path("sheet.csv"), CANVAS)
    upload("one_101_9001_word_count.py", 10)
    upload("one_101_9002_inverted_index.py", 4)
    upload("two_LATE_102_9003_word_count.py", 10)
    shown = grade("class", sheet="sheet.csv")
    assert scores() == {"one_101": "10 4", "two_102": "9 0"}
    return shown


def moodle(folder, statuses, first_number=11):
    """A download and its worksheet, with a job worth 10 from each student."""
    rows = []
    for place, status in enumerate(statuses):
        number = first_number + place
        hand_in(folder, f"Student {place}_{number}_assignsubmission_file", 10)
        rows.append(f"Participant {number},Student {place},s{place}@example.edu,{status},,20.00,\n")
    return write(Path(f"{folder}.csv"), WORKSHEET + "".join(rows))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student,challenge,score,note\none_101,inverted-index,7.5,Très bien\n", "utf-8"),
        ("Score;Note;Student;Challenge;\r\n;;;;\r\n7,5;Très bien; S1 ;Inverted Index;", "cp1252"),
        (
            "Week 1\n\nstudent\tchallenge\tscore\tnote\n101\tinverted_index\t7.5\tTrès bien",
            "utf-16",
        ),
    ],
)
def test_an_override_as_people_save_it(canvas, text, encoding):
    content = text.encode(encoding)
    adjust(content)
    shown = grade()
    assert scores()["one_101"] == "10 7.5" and uploaded()[0] == "87.50"
    assert "was 4 of 10, now 7.5 of 10 (overridden in adjustments.csv)" in shown
    assert "Très bien" in Path("out/feedback/one_101.html").read_text(encoding="utf-8")
    assert "Marks that changed" not in grade("class")
    assert Path("out/adjustments.csv").read_bytes() == content
    adjust("student\n")
    assert "now 4 of 10 (its score in adjustments.csv is gone)" in grade()


def test_excusing_a_challenge_a_student_and_one_who_handed_in_nothing(canvas):
    adjust("student,challenge,score\ntwo_102,inverted-index,excused\none_101,,EX\ns3,,excused\n")
    grade()
    assert scores()["two_102"] == "9 excused" and uploaded() == ["EX", "90.00", "EX"]


def test_a_challenges_own_row_outranks_the_row_for_all(canvas):
    adjust("student,challenge,score\none_101,word-count,2\none_101,,5\n")
    grade()
    assert scores()["one_101"] == "2 5"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "student,score\n\none_110,3",
            'row 3: there is no student "one_110". Did you mean one_101',
        ),
        ("student,score\n,3", "row 2: names no student"),
        ("student,score\none_101,seven", 'row 2: the score "seven"'),
        ("student,score\none_101,-1", "row 2: the score"),
        ("student,score\none_101,85", "row 2: the score 85 is over the 10 points"),
        ("student,note\none_101,Good,but late", "row 2: has a cell under no heading"),
        ("student,score\none_101,7,5", "row 2: has 7,5, .* write 7.5"),
        ("student,score,note\none_101,8,5", "row 2: has 8,5, .* write 8.5"),
        ("student,score,days_late,note\none_101,8,5,", "row 2: has 8,5"),
        ("student,score\none_101,1\ns1,2", "row 3: gives another score than .*row 2"),
        ("student,challenge\none_101,tf-idf", "row 2: tf-idf is not in this assignment"),
        ("student,challenge\none_101,nonsense", "row 2: there is no challenge"),
        ("student,days_late\none_101,1.5", "row 2: days_late"),
        ("student,due\none_101,3/4/2030", "row 2: due .* two ways.* year first"),
        ("student,due\none_101,47550", "row 2: due .* not a date"),
        ("student,scroe,note\none_101,3,x", 'row 1: the column "scroe" is misspelt'),
        ("student,file\none_101,absent.py", "row 2: .*absent.py"),
        ("student,points\none_101,3", 'row 2: decides nothing, since "points"'),
        ("one_101,3", "needs a header"),
    ],
)
def test_a_wrong_row_is_named_and_changes_nothing(canvas, text, message):
    adjust(text)
    with pytest.raises(UserError, match=f"adjustments.csv.*{message}"):
        grade("class")
    assert scores()["one_101"] == "10 4"


def test_a_chosen_file_settles_a_held_mark_and_outlasts_other_work():
    hand_in("class", "s1/draft", 2)
    hand_in("class", "s1/final", 9)
    write(Path("course.toml"), BOTH)
    grade("class")
    assert scores() == {"s1": "needs-review 0"}
    adjust("student,challenge,file\ns1,word-count,final/word_count.py")
    assert "the submissions must be graded again" in grade()
    grade("class")
    hand_in("late", "s1", index=5)
    grade("late")
    assert scores() == {"s1": "9 5"}
    adjust("student\n")
    assert "these jobs differ" in grade()


def test_an_e_mailed_job_counts_again_once_a_chosen_file_is_given_up(canvas):
    hand_in("mail", "s1", 3)
    grade("mail")
    adjust("student,challenge,file\ns1,word-count,one_101_9001_word_count.py")
    grade("class")
    assert "A file that adjustments.csv names" in grade("mail") and scores()["one_101"] == "10 4"
    adjust("student\n")
    grade("class")
    assert scores()["one_101"] == "3 4"


def test_an_older_download_from_canvas_replaces_nothing(canvas):
    write(Path("old/one_101_8000_word_count.py"), job(1))
    assert "Newer work counts" in grade("old") and scores()["one_101"] == "10 4"


def test_a_score_does_not_bring_back_a_student_who_was_dropped(canvas):
    adjust("student,score\ns2,7")
    grade(drop=("two_102",))
    assert list(scores()) == ["one_101"] and uploaded()[1] == ""


def test_another_assignments_sheet_is_not_filled_by_a_slip(canvas):
    write(Path("next.csv"), CANVAS.replace("Week 1 (7)", "Week 2 (8)"))
    with pytest.raises(UserError, match="for another assignment .* --column"):
        grade(sheet="next.csv")
    grade(sheet="next.csv", column="Week 2")
    assert table("out/upload-next.csv")[1]["Week 2 (8)"] == "70.00"


def test_next_weeks_worksheet_saved_over_this_weeks_changes_nothing():
    write(Path("course.toml"), LATE)
    grade("class", sheet=moodle("class", ["Submitted for grading - 2 hours late"]))
    moodle("next", ["Submitted for grading"], first_number=50).replace("class.csv")
    assert (
        "Marks that changed" not in grade() and table("out/upload-class.csv")[0]["Grade"] == "18.00"
    )


@pytest.mark.parametrize(
    "mailed", [{"word_count.py": "import helper\nEARNS = 0"}, {"helper.py": "X = 2"}]
)
def test_a_correction_that_parts_a_job_from_its_helper_is_held(mailed):
    for name, code in {"word_count.py": "import helper\nEARNS = 7", "helper.py": "X = 1"}.items():
        write(Path("class/s1", name), code)
    grade("class")
    for name, code in mailed.items():
        write(Path("mail/s1", name), code)
    assert "helper.py" in grade("mail") and scores() == {"s1": "needs-review"}


def test_a_decision_about_a_student_who_left_waits_for_them(canvas):
    adjust("student,days_late\ntwo_102,0")
    grade(drop=("two_102",))
    assert list(scores()) == ["one_101"]
    grade("class")
    assert scores()["two_102"] == "10 0"


def test_canvas_tells_little_of_lateness_and_may_deduct_again(canvas):
    assert "so it counted as one day" in canvas and "lose marks twice: two_102." in canvas
    adjust("student,due\ntwo_102,2030-03-05")
    assert "nothing tells if it met its new date" in grade() and uploaded()[1] == ""
    adjust("student,days_late\ntwo_102,3")
    grade()
    adjust("student,days_late\ntwo_102,2")
    assert "now 8 of 10 (the late penalty went from 30% to 20%)" in grade()


def test_grace_period_cut_off_and_extensions():
    write(Path("course.toml"), LATE + "grace_minutes = 15\ncutoff_days = 2")
    times = ["01 17:15", "01 17:16", "03 17:00", "03 17:01", "06 04:59", "06 05:01"]
    for place, time in enumerate(times):
        hand_in("submitted", f"s{place}/week1", 10)
        write(Path(f"submitted/s{place}/week1/timestamp.txt"), f"2030-03-{time}:00 UTC")
    adjust("student,due\ns4,2030-03-05\ns5,2030-03-05T23:00")
    grade("submitted")
    assert list(scores().values()) == ["10", "9", "8", "0", "10", "9"]


@pytest.mark.parametrize("due", ["2030-03-15", "3/15/2030", "15/03/2030 11:59 PM", "15-Mar-30"])
def test_a_date_as_a_spreadsheet_saves_it_beside_a_column_of_ones_own(due):
    write(Path("course.toml"), LATE)
    hand_in("submitted", "s1/week1", 10)
    write(Path("submitted/s1/week1/timestamp.txt"), "2030-03-16 10:00:00 UTC")
    adjust(f"student,due,reason\ns1,{due},ill")
    assert "not read: reason." in grade("submitted") and scores() == {"s1": "9"}


def test_a_rule_that_cannot_be_applied_says_so():
    write(Path("course.toml"), "[late]\npercent = 10")
    hand_in("class", "s1", 10)
    hand_in("submitted", "s2/week1", 10)
    write(Path("submitted/s2/week1/timestamp.txt"), "2030-03-01 12:00:00 UTC")
    assert "not applied where nothing tells when the work came" in grade("class")
    assert "because it has no `due` to compare the times with: s2." in grade("submitted")


def test_moodles_status_gives_lateness():
    write(Path("course.toml"), LATE)
    statuses = {
        "Submitted for grading -  - ": "10",
        "Submitted for grading - 3 mins 1 sec late - ": "9",
        "Submitted for grading - 1 day 2 hours late - Graded": "8",
        "Submitted for grading - 1 day late": "8",  # Moodle shows 24 h 40 min like this.
        "Submitted for grading - 4 days 2 hours late": "9",
        '"Submitted for grading - Extension granted until: Monday, 4 March 2030, 5:00 PM"': "10",
        "Draft (not submitted)": "10",
        "Zur Bewertung abgegeben - 2 Tage später": "needs-review",
    }
    adjust("student,due\ns4@example.edu,2030-03-05T12:00")
    shown = grade("class", sheet=moodle("class", statuses))
    assert list(scores().values()) == list(statuses.values())
    assert "draft that was not submitted" in shown and "not in English" in shown
    assert "Moodle takes its own late penalty" in shown
    assert not any("adjustments.csv" in page.read_text() for page in Path("out/feedback").iterdir())


@pytest.mark.parametrize("platform", ["canvas", "moodle", "nbgrader"])
def test_new_work_is_as_late_as_the_work_that_it_replaces(platform):
    write(Path("course.toml"), LATE)
    if platform == "canvas":
        upload("two_LATE_102_9003_word_count.py", 10)
        grade("class")
    elif platform == "moodle":
        grade("class", sheet=moodle("class", ["Submitted for grading - 2 hours late"]))
    else:
        hand_in("submitted", "s1/week1", 10)
        write(Path("submitted/s1/week1/timestamp.txt"), "2030-03-01 18:00:00 UTC")
        grade("submitted")
    [student] = scores()
    write(Path("mail", student, "word_count.py"), job(10) + "# One more comment.")
    assert "as late as the work that it replaces" in grade("mail") and scores() == {student: "9"}
    adjust(f"student,days_late\n{student},0")
    grade()
    assert scores() == {student: "10"}


def test_late_work_that_was_held_passes_its_lateness_on():
    write(Path("course.toml"), BOTH + LATE)
    write(Path("class/two_LATE_102_9003_homework.rar"), "?")
    grade("class")
    hand_in("mail", "two_102", 10)
    grade("mail")
    assert scores() == {"two_102": "9 needs-review"}


@pytest.mark.parametrize(
    "setting",
    [
        "due = 2030-03-15T23:59:59-04:00",
        "due = 2030-03-15 23:59-04:00  # no seconds",
        'due = "2030-03-15T23:59-04:00"',
        'due = "3/15/2030 11:59 PM -04:00"',
        'due = 2030-03-15\ntimezone = "America/New_York"',
        'timezone = "America/New_York"\ndue = 15-Mar-30',
    ],
)
def test_the_course_file_takes_the_same_forms_of_date(setting):
    write(Path("course.toml"), f"[late]\n{setting}\npercent = 10")
    for student, time in {"s1": "03:58", "s2": "04:01"}.items():
        hand_in("submitted", f"{student}/week1", 10)
        write(Path(f"submitted/{student}/week1/timestamp.txt"), f"2030-03-16 {time}:00 UTC")
    grade("submitted")
    assert scores() == {"s1": "10", "s2": "9"}


def test_a_note_reaches_a_student_who_handed_in_nothing(canvas):
    assert "with no submission:\n  Three, Student (103)" in canvas
    adjust("student,note\ns3,Please see me.")
    grade()
    assert "Please see me." in Path("out/feedback/103.html").read_text() and uploaded()[2] == ""


def test_feedback_goes_back_into_canvas(canvas):
    upload("team_7_103_9004_word_count.py", 5)
    hand_in("class", "by hand", 5)
    assert "Send them theirs from feedback/: by hand." in grade("class")
    with zipfile.ZipFile("out/upload-feedback.zip") as archive:
        # Canvas takes the first two numbers in a name for the user and the upload.
        numbers = [[p for p in name.split("_") if p.isdigit()] for name in archive.namelist()]
        page = archive.read(archive.namelist()[-1])
    assert numbers[0] in (["101", "9001"], ["101", "9002"])
    assert numbers[1:] == [["103", "9004"], ["102", "9003"]]
    assert page == Path("out/feedback/two_102.html").read_bytes()


def test_feedback_goes_back_into_moodle():
    write(Path("course.toml"), LATE)
    sheet = moodle("class", ["Submitted for grading - 1 hour late", "Submitted for grading"])
    adjust('student,note\ns0@example.edu,"=Good, but a < b"')
    grade("class", sheet=sheet)
    row = table("out/upload-class.csv")[0]
    assert row["Grade"] == "18.00" and row["Feedback comments"] == (
        "Automatic marks: word-count 9 of 10 (1 off for lateness). =Good, but a &lt; b "
        "See the feedback file."
    )
    assert zipfile.ZipFile("out/upload-feedback.zip").namelist() == [
        "Student 0_11_assignsubmission_file/feedback.html",
        "Student 1_12_assignsubmission_file/feedback.html",
    ]


def totals(*folders):
    write(Path("totals.csv"), totals_csv([Path(folder) for folder in folders]))
    return [(row["total"], row["max_total"]) for row in table("totals.csv")]


def test_totals_leave_out_what_is_excused_and_wait_for_what_is_held():
    for student, tenths in {"s1": 10, "s2": 8, "s3": 6, "s4": 4}.items():
        hand_in("first", student, tenths)
    for student in ("s1", "s2", "s3", "s3/again"):
        write(Path("second", student, "tf_idf.py"), job(5) + f"# {student}")
    grade("first", out="a")
    grade("second", out="b")
    adjust("student,score\ns2,excused", out="b")
    with pytest.raises(UserError, match="b: its marks are older than its adjustments.csv"):
        totals("a", "b")
    grade(out="b")
    assert totals("a", "b") == [("15", "20"), ("8", "10"), ("", "20"), ("4", "20")]


@pytest.mark.parametrize("with_sheets", [True, False])
def test_totals_follow_a_student_whom_moodle_numbers_anew(with_sheets):
    for folder, first_number in {"first": 11, "second": 12}.items():
        sheet = moodle(folder, ["Submitted for grading"] * 2, first_number)
        grade(folder, out=f"out-{folder}", **({"sheet": sheet} if with_sheets else {}))
    assert totals("out-first", "out-second") == [("20", "20")] * 2
