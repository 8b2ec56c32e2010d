"""Layouts and matching, through `read_class`."""

import random
from datetime import UTC, datetime
from pathlib import Path

import pytest

from mrdojo.catalog.course import Course, CourseFile, Late
from mrdojo.classroom.submissions.download import read_class
from uploads import (
    COURSE,
    JOB,
    contents,
    jobs,
    notebook,
    read_path,
    tarred,
    unused,
    why_held,
    work,
    write,
    zipped,
)


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped zip"])
def read(request, tmp_path):
    def read(files):
        if "wrapped" in request.param:
            files = {f"Week 3/{name}": content for name, content in files.items()}
        if "zip" in request.param:
            return read_path(write(tmp_path, {"class.zip": zipped(files)}) / "class.zip")
        return read_path(write(tmp_path / "class", files))

    return read


@pytest.fixture
def read_folder(tmp_path):
    return lambda files: read_path(write(tmp_path / "class", files))


def test_a_folder_or_zip_for_each_student(read):
    intake = read(
        {
            f"s1/hw/final/{JOB}": "one",
            "s2.ZIP": zipped({"hw\\InvertedIndex.PY": "two", f"__MACOSX/hw/{JOB}": "fork"}),
            "e\u0301le\u0300ve/inverted-index (1).py": "three",
            "s4/essay.pdf": "",
            "roster.txt": "",
        }
    )
    assert jobs(intake) == {"s1": "one", "s2": "two", "s4": None, "élève": "three"}
    assert {work(student).job.name for student in intake.students if work(student).job} == {JOB}
    assert [Path(path).name for path in unused(intake)] == ["roster.txt", "essay.pdf"]
    assert work(intake.students[1]).origin.endswith("s2.ZIP/hw/InvertedIndex.PY")


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        {JOB: "one"},
        {f"challenges/inverted_index/{JOB}": "one"},
        {f"inverted_index/{JOB}": "one"},
        {f"dojo/challenges/inverted_index/{JOB}": "one"},
        {f"my stuff/{JOB}": "one"},
        {"submission.zip": zipped({f"challenges/inverted_index/{JOB}": "one"})},
        {"upload.tar.gz": tarred({JOB: "one"})},
        {f"part1/{JOB}": "one", "part2/word_count.py": "two"},
    ],
)
def test_a_class_of_one_has_its_students_id(read, files):
    assert jobs(read({f"s1/{name}": file for name, file in files.items()})) == {"s1": "one"}


def test_a_wrapper_of_two_students_may_have_any_name(read):
    assert jobs(read({f"CS 101/a/{JOB}": "one", "CS 101/b/essay.pdf": ""})) == {
        "a": "one",
        "b": None,
    }


def test_ids_do_not_depend_on_which_challenges_were_handed_in(read):
    assert jobs(read({"s1/tf_idf.py": "", "s2/tf_idf.py": ""})) == {"s1": None, "s2": None}


def test_submitted_zipped_under_its_own_name(tmp_path):
    write(tmp_path, {"submitted.zip": zipped({f"submitted/s1/ps1/{JOB}": "one"})})
    assert jobs(read_path(tmp_path / "submitted.zip")) == {"s1": "one"}


def test_a_download_left_zipped_in_a_folder(read_folder):
    download = zipped({f"a_11_91_{JOB}": "one", f"b_12_92_{JOB}": "two"})
    assert jobs(read_folder({"submissions.zip": download})) == {"a_11": "one", "b_12": "two"}


def test_a_whole_workspace_is_quiet(read):
    workspace = {
        f"dojo/challenges/inverted_index/{JOB}": "from lib.text import split",
        "dojo/challenges/inverted_index/lib/text.py": "open('stop.txt')",
        "dojo/challenges/inverted_index/stop.txt": "the",
        f"dojo/challenges/inverted_index/test_{JOB}": "",
        "dojo/challenges/inverted_index/README.md": "",
        "dojo/challenges/tf_idf/tf_idf.py": "not being graded",
        "dojo/pyvenv.cfg": "",
    }
    for clutter in ".mrdojo", ".git", ".ipynb_checkpoints", "lib/python3", "x/site-packages":
        workspace[f"dojo/{clutter}/{JOB}"] = "another"
    intake = read({"s1.zip": zipped(workspace)})
    assert {JOB, "lib/text.py", "stop.txt"} <= set(contents(work(intake.students[0]).job.parent))
    assert unused(intake) == []


def test_canvas(read):
    intake = read(
        {
            "student01_101_9001_inverted_index-1.py": "import helper",
            "student01_101_9002_helper-2.py": "open('part-1.txt'), open('stop.txt')",
            "student01_101_9003_part-1.txt": "1",
            "student01_101_9004_stop-1.txt": "the",
            "student01_LATE_102_9005_hw-1.zip": zipped({f"hw/{JOB}": "namesake"}),
            "é-student_b_103_9006_Inverted Index.py": "accent",
            "student04_104_text.html": "",
            f"LATE_anon_12345_9007_{JOB}": "anonymous",
        }
    )
    assert [(s.id, s.platform_id, work(s).marked_late) for s in intake.students] == [
        ("anon_12345", None, True),
        ("student01_101", "101", False),
        ("student01_102", "102", True),
        ("student04_104", "104", False),
        ("é-student_b_103", "103", False),
    ]
    assert list(jobs(intake).values()) == ["anonymous", "import helper", "namesake", None, "accent"]
    assert work(intake.students[2]).marked_late and intake.students[2].last_upload == 9005
    beside = contents(work(intake.students[1]).job.parent)
    assert {"helper.py", "part-1.txt", "stop.txt"} <= set(beside)


def test_canvas_adds_a_uuid_to_a_much_repeated_name(read_folder):
    uuid = "0b5e6c1a-93f2-4d7e-8a41-123456789012"
    files = {f"a_1_2_inverted_index-{uuid}.py": "import util", f"a_1_3_util-{uuid}.py": "util"}
    [student] = read_folder(files).students
    assert contents(work(student).job.parent) == {JOB: b"import util", "util.py": b"util"}


@pytest.mark.parametrize("classmates", [{}, {f"other_48000_9912000_{JOB}": ""}])
@pytest.mark.parametrize(
    ("name", "id"),
    [
        (f"team_7_48213_9912345_{JOB}", "team_7_48213"),
        (f"team_7_LATE_48213_9912345_{JOB}", "team_7_48213"),
        (f"team_2026_48213_9912345_{JOB}", "team_2026_48213"),
        ("team_7_48213_text.html", "team_7_48213"),
        (f"student_48213_9912345_2026_{JOB}", "student_48213"),
        (f"student_48213_9912345_20261234_{JOB}", "student_48213"),
        (f"student_48213_9912345_hw_1_2_{JOB}", "student_48213"),
    ],
)
def test_canvas_names_with_numbers_in_them(read_folder, classmates, name, id):
    student = read_folder({name: "job"} | classmates).students[-1]
    assert (student.id, student.platform_id) == (id, "48213")


def test_canvas_helpers_uploaded_as_a_zip(read):
    intake = read({f"a_1_2_{JOB}": "import pkg", "a_1_3_pkg.zip": zipped({"pkg/__init__.py": "x"})})
    assert contents(work(intake.students[0]).job.parent)["pkg/__init__.py"] == b"x"


def test_two_uploads_of_a_helper_are_not_chosen_between(read_folder):
    files = {f"a_1_2_{JOB}": "import util", "a_1_3_util.py": "old", "a_1_4_util-1.py": "new"}
    assert "needs util.py" in why_held(read_folder(files).students[0])


def test_zips_that_only_look_like_canvas(read_folder):
    intake = read_folder({f"hw_1_2026_{name}.zip": zipped({JOB: name}) for name in "ab"})
    assert jobs(intake) == {"hw_1_2026_a": "a", "hw_1_2026_b": "b"}


def test_moodle(read):
    intake = read(
        {
            f"Student 01_11_assignsubmission_file/{JOB}": "one",
            "Student 01_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Student 01_12_assignsubmission_file_/hw.zip": zipped({JOB: "two"}),
            f"Student 03_13_assignsubmission_file_{JOB}": "import helper",
            "Student 03_13_assignsubmission_file_helper.py": "three",
        }
    )
    assert [(s.name, s.platform, s.platform_id) for s in intake.students] == [
        ("Student 01", "moodle", "11"),
        ("Student 01", "moodle", "12"),
        ("Student 03", "moodle", "13"),
    ]
    assert list(jobs(intake).values()) == ["one", "two", "import helper"]
    assert contents(work(intake.students[2]).job.parent)["helper.py"] == b"three"


@pytest.mark.parametrize("given", ["", "submitted"])
def test_nbgrader(tmp_path, given):
    course = {
        "source/ps1/ps1.ipynb": notebook(f"%%writefile {JOB}\nsolution"),
        "submitted/s1/ps1/ps1.ipynb": notebook(f"%%writefile {JOB}\nnew"),
        f"submitted/s1/ps1/{JOB}": "stale",
        "submitted/s1/ps1/timestamp.txt": "2026-03-01 14:05:09.000000 UTC",
        "submitted/s1/ps2/word_count.py": "count",
        "submitted/s1/ps2/timestamp.txt": "2026-03-08 10:00:00.000000 -0500",
    }
    source = write(tmp_path / "course", course) / given
    intake = read_class(source, COURSE, tmp_path / "scratch")
    assert jobs(intake) == {"s1": "new\n"}
    assert [(job.assignment, job.handed_in) for job in intake.students[0].submissions] == [
        ("ps1", datetime(2026, 3, 1, 14, 5, 9, tzinfo=UTC)),
        ("ps2", datetime(2026, 3, 8, 15, tzinfo=UTC)),
    ]
    assert [path.endswith(f"ps1/{JOB}") for path in unused(intake)] == [True]


METADATA = """\
---
submission_11:
  :submitters:
  - :name: Élève Un
    :sid: '007'
    :email: one@example.edu
  :created_at: 2026-03-01 14:05:09.000000000 Z
  :score: 8.0
  :results:
    output: |+
      "\x1b: [not YAML

...
submission_12:
  :submitters:
  - :name: Student Two
    :sid:
    :email: two@example.edu
  - :name: Student Three
    :sid: '007'
    :email: three@example.edu
  :created_at: 2026-03-01 09:05:09.000000000 -05:00
  :history:
  - :id: 5
    :created_at: 2026-02-01 00:00:00.000000000 Z
submission_13:
  :submitters:
  - :name: Student Four
    :sid: 4
    :email: four@example.edu
"""


@pytest.mark.slow
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_gradescope(read, line_end):
    export = {
        "submission_metadata.yml": METADATA.replace("\n", line_end),
        f"submission_11/{JOB}": "one",
        f"submission_12/challenges/inverted_index/{JOB}": "group",
        f"by_email/{JOB}": "mailed",
    }
    intake = read({f"assignment_9_export/{name}": file for name, file in export.items()})
    assert jobs(intake) == {
        "007": "one",
        "4": None,
        "by_email": "mailed",
        "three@example.edu": "group",
        "two@example.edu": "group",
    }
    one, four, three, _, _ = intake.students
    assert (one.name, one.email) == ("Élève Un", "one@example.edu")
    times = {work(student).handed_in for student in (one, three)}
    assert times == {datetime(2026, 3, 1, 14, 5, 9, tzinfo=UTC)}
    assert "missing from the export" in why_held(four)


def test_a_students_own_timestamp_does_not_count(read_folder):
    early = notebook("%%writefile timestamp.txt\n2000-01-01 00:00:00 UTC", f"%%writefile {JOB}\nx")
    intake = read_folder({"s1/ps1/a.ipynb": early, "s1/ps1/timestamp.txt": "2026-03-01 00:00:00"})
    assert work(intake.students[0]).handed_in == datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("zone", "due", "hour"),
    [("EDT", "-05:00", 16), ("CEST", "Z", 10), ("CST", "-05:00", 18), ("CST", "+08:00", 4)],
)
def test_nbgraders_zone_names(tmp_path, zone, due, hour):
    files = {f"s1/ps1/{JOB}": "one", "s1/ps1/timestamp.txt": f"2026-03-09 12:00:00.000000 {zone}"}
    due = datetime.fromisoformat(f"2026-03-09T00:00{due}")
    course = Course(CourseFile(late=Late(due)), COURSE.available)
    intake = read_path(write(tmp_path / "class", files), course=course)
    assert work(intake.students[0]).handed_in == datetime(2026, 3, 9, hour, tzinfo=UTC)


def test_an_unreadable_timestamp_is_listed(read_folder):
    intake = read_folder({f"s1/ps1/{JOB}": "one", "s1/ps1/timestamp.txt": "yesterday"})
    assert work(intake.students[0]).handed_in is None
    assert unused(intake) == ["s1/ps1/timestamp.txt"]


def test_identical_copies_are_one_job(read):
    files = {f"s1/{JOB}": "x\n", "s1/old/InvertedIndex.py": "x\r\n", "s1.zip": zipped({JOB: "x\n"})}
    assert jobs(read(files | {"s1/a.ipynb": notebook(f"%%writefile {JOB}\nx")})) == {"s1": "x\n"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_everyone_gets_their_own_job_whatever_the_packaging(tmp_path, seed):
    chance = random.Random(seed)
    files, expected = {}, {}
    for user in range(1, 13):
        text = f"job = {user}\n"
        name = chance.choice([JOB, "InvertedIndex.py", "inverted-index-2.py", "my.ipynb"])
        content = notebook(f"%%writefile {JOB}\n{text}") if name.endswith("ipynb") else text
        for _ in range(chance.randrange(3)):
            name, content = "hw.zip", zipped({chance.choice(["", "a/", "a\\b\\"]) + name: content})
        id, prefix = chance.choice(
            [
                (f"s{user}", f"s{user}/"),
                (f"é_s_{user}", f"é_s_{chance.choice(['', 'LATE_'])}{user}_{user + 70}_"),
                (f"S_{user}", f"S_{user}_assignsubmission_file{chance.choice(['/', '_/', '_'])}"),
            ]
        )
        files[prefix + name], expected[id] = content, text
    source = write(tmp_path / "class", files)
    before = contents(source)
    assert jobs(read_path(source)) == expected
    assert contents(source) == before
