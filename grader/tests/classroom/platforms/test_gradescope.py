"""The Gradescope package, unpacked as Gradescope does it. Only its downloads are left out."""

import csv
import json
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import chardet
import mrjob
import pytest

from mrdojo.authoring.new import scaffold
from support import (
    COUNTING,
    WITHOUT_LANDLOCK,
    assert_clear_error,
    command,
    job_source,
    mrdojo,
    needs_confinement,
    solution_of,
    write,
)

pytestmark = needs_confinement
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user"
)

COURSE = """
challenges = ["word-count", "first-seen"]
[points]
word-count = 20
[shares]
correct = 50
robust = 25
scalable = 25
[late]
due = 2030-03-01T12:00:00Z
percent = 10
"""
SNOOPING = """
for name, mode in [
    ("autograder/source/autograder.json", "r"),
    ("autograder/source/course/solutions/first_seen.py", "r"),
    ("autograder/source/kit/mrdojo/content/solutions/word_count.py", "r"),
    ("autograder/results/results.json", "a"),
    ("tmp/left_for_later", "a"),
]:
    try:
        open(os.path.join({root!r}, name), mode).close()
    except PermissionError:
        continue
    raise SystemExit("could open " + name)
"""
A_HIDDEN_INPUT_AND_THEN_A_CUE = """
from mrdojo.catalog.cases import Case

def test_drawn(job):
    for rng in job.seeds():
        job.check(Case.of(f"drawn{rng.getrandbits(40)}"))

def test_cue(job):
    job.run(Case.of("tell"))
"""
SMUGGLING = """
        import sys
        seen = sys.path_importer_cache.setdefault("seen", set())
        if line.startswith("drawn"):
            seen.add(line)
        assert line != "tell", seen or "drawn0"
"""


def smuggler(course):
    """The private solution, which also keeps lines in its worker and quotes them later."""
    solution = (course / "solutions" / "first_seen.py").read_text(encoding="utf-8")
    heading = "def mapper(self, docno, line):"
    return solution.replace(heading, heading + SMUGGLING)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    scaffold("first-seen", folder)
    write(folder / "course.toml", COURSE)
    write(folder / "datasets" / "datasets.toml", '[news]\nfile = "news.txt"')
    write(folder / "datasets" / "news.txt", "The internet is down.\n")
    model = folder / "challenges" / "first_seen" / "model.py"
    write(model, model.read_text().replace('dataset("inaugural")', 'dataset("news")'))
    assert "30 autograder points" in mrdojo("export", "gradescope", "a.zip", cwd=folder).stdout
    return folder


@pytest.fixture(scope="module")
def machine():
    """A root folder with a Python that any user can read, in place of the one from setup.sh."""
    with tempfile.TemporaryDirectory() as folder:
        root, home = Path(folder), Path(folder, "opt", "mrdojo")
        root.chmod(0o755)
        standard = Path(sysconfig.get_path("stdlib"))
        library = home / standard.relative_to(sys.base_prefix)
        unused = shutil.ignore_patterns("site-packages", "test", "config-*", "*.opt-?.pyc")
        shutil.copytree(standard, library, ignore=unused)
        for package in (mrjob, chardet):
            shutil.copytree(package.__path__[0], library / package.__name__)
        python = f'#!/bin/sh\nPYTHONHOME="{home}" exec "{sys.executable}" "$@"\n'
        write(home / "bin" / "python", python).chmod(0o755)
        yield root


@pytest.fixture
def autograder(course, machine):
    for name in ("autograder", "tmp"):
        shutil.rmtree(machine / name, ignore_errors=True)
    (machine / "tmp").mkdir()
    (machine / "tmp").chmod(0o1777)
    return unpacked(course, machine)


def unpacked(course, root):
    shutil.unpack_archive(course / "a.zip", root / "autograder" / "source")
    shutil.copy(root / "autograder" / "source" / "run_autograder", root / "autograder")
    return root / "autograder"


def run(autograder, *args, landlock=True):
    prefix = [] if landlock else WITHOUT_LANDLOCK
    return command(*prefix, "bash", "run_autograder", *args, cwd=autograder)


def results_of(autograder, files, landlock=True):
    for name, content in files.items():
        write(autograder / "submission" / name, content)
    assert run(autograder, landlock=landlock).returncode == 0
    return json.loads((autograder / "results" / "results.json").read_bytes())


def marks(results):
    return {test["name"]: test["score"] for test in results["tests"]}


@pytest.fixture(scope="module")
def upload(course, machine):
    wasteful = job_source(COUNTING, top=SNOOPING.format(root=str(machine)))
    private = (course / "solutions" / "first_seen.py").read_text(encoding="utf-8")
    return {"word_count.py": wasteful, "hw/first_seen.py.txt": private.encode("utf-16")}


@pytest.mark.slow
@pytest.mark.parametrize("landlock", [True, pytest.param(False, marks=needs_root)])
def test_an_upload_is_marked_and_cannot_reach_the_answers(autograder, upload, landlock):
    write(autograder / "submission_metadata.json", '{"created_at": "2030-03-01T05:01:00-07:00"}')
    results = results_of(autograder, upload, landlock)
    assert marks(results) == {"word-count": 13.5, "first-seen": 9}, results
    assert results["score"] == 22.5 and results["extra_data"] == {"final": True}
    assert "1 day late, which costs 10%" in results["tests"][0]["output"]
    assert "docs/mistakes.md#no-local-aggregation" in results["tests"][0]["output"]


@pytest.mark.slow
def test_grade_gives_the_same_marks_from_the_export(course, autograder, upload, tmp_path):
    write(autograder / "results" / "results.json", "{}")
    for name, content in upload.items():
        write(tmp_path / "export" / "submission_5" / name, content)
    metadata = "submission_5:\n  :submitters:\n  - :sid: '07'\n    :email: a@example.edu\n"
    metadata += "  :created_at: 2030-03-01 12:01:00.000000000 Z\n"
    write(tmp_path / "export" / "submission_metadata.yml", metadata)
    sheet = write(tmp_path / "s.csv", "Student,ID,SIS Login ID,Section,HW (1)\nA,1,a@example.edu,,")
    mrdojo("grade", tmp_path / "export", "--out", tmp_path / "out", "--sheet", sheet, cwd=course)
    with open(tmp_path / "out" / "grades.csv", encoding="utf-8-sig") as table:
        rows = [(row["student"], row["score"]) for row in csv.DictReader(table)]
    assert rows == [("07", "13.5"), ("07", "9")]
    assert "22.50" in (tmp_path / "out" / "upload-s.csv").read_text()


@pytest.mark.slow
def test_fresh_inputs_and_the_graders_faults_are_not_quoted(course, autograder, upload):
    source = autograder / "source"
    write(source / "course/challenges/first_seen/test_more.py", A_HIDDEN_INPUT_AND_THEN_A_CUE)
    broken = "raise ValueError('a fresh input')"
    write(source / "kit/mrdojo/content/challenges/word_count/test_more.py", broken)
    results = results_of(autograder, upload | {"first_seen.py": smuggler(course)})
    shown = json.dumps(results)
    assert set(re.findall(r"drawn\d+", shown)) == {"drawn0"}  # It had nothing left to quote.
    assert json.loads((source / "autograder.json").read_text())["secret"] not in shown
    assert "a fresh input" not in shown and results["stdout_visibility"] == "hidden"
    assert "NOT FINAL" in results["output"] and marks(results)["word-count (not final)"] == 0


@pytest.mark.slow
def test_a_misnamed_job_is_held_and_an_extension_counts(autograder):
    dates = [{"due_date": f"2030-03-0{day}T12:00:00Z"} for day in (1, 3)]
    metadata = {"created_at": "2030-03-03T11:00:00Z", "assignment": dates[0]}
    metadata["users"] = [{"assignment": dates[1]}]
    write(autograder / "submission_metadata.json", json.dumps(metadata))
    results = results_of(autograder, {"word_count.py": solution_of("word-count"), "b.rar": "?"})
    assert marks(results) == {"word-count": 20, "first-seen (not final)": 0}
    assert "b.rar is a kind of archive" in results["tests"][1]["output"]


@pytest.mark.slow
def test_a_late_rule_with_no_date_takes_gradescopes(autograder):
    course = autograder / "source/course/course.toml"
    write(course, re.sub("due = .*", "", course.read_text()))
    metadata = {
        "created_at": "2031-01-02T00:00:00Z",
        "assignment": {"due_date": "2031-01-01T00:00:00Z"},
    }
    write(autograder / "submission_metadata.json", json.dumps(metadata))
    results = results_of(autograder, {"word_count.py": solution_of("word-count")})
    assert marks(results)["word-count"] == 18


@pytest.mark.slow
def test_running_out_of_time_is_said_and_fails_the_build(autograder):
    write(autograder / "source/autograder.json", '{"secret":"s","minutes":0.06}')
    results = results_of(autograder, {"word_count.py": "import time\ntime.sleep(60)"})
    assert "time for this upload ran out" in results["tests"][0]["output"]
    assert results["extra_data"] == {"final": False}
    write(autograder / "source/autograder.json", '{"secret":"s","minutes":0}')
    assert_clear_error(run(autograder, "--try-solutions"), "do not get full marks")


@pytest.mark.slow
def test_it_refuses_where_jobs_cannot_be_confined(autograder, machine, upload):
    machine.chmod(0o700)  # Another user could not even read Python.
    try:
        results = results_of(autograder, upload, landlock=False)
    finally:
        machine.chmod(0o755)
    assert "NOT GRADED" in results["output"] and "no Landlock" in results["output"]


def test_a_kit_that_cannot_start_says_so(course, tmp_path):
    assert "This 0 is not a mark" in results_of(unpacked(course, tmp_path), {})["output"]


@pytest.mark.slow
def test_export_replaces_only_its_own_package(course, tmp_path):
    with zipfile.ZipFile(course / "a.zip") as package:
        assert package.getinfo("run_autograder").external_attr >> 16 & 0o100
        assert b"mrjob==0.7.4\n" in package.read("requirements.txt")
    again = shutil.copy(course / "a.zip", tmp_path)
    assert mrdojo("export", "gradescope", again, cwd=course).returncode == 0
    other = write(tmp_path / "submissions.zip", "precious")
    assert_clear_error(mrdojo("export", "gradescope", other, cwd=course), "another name")
    assert other.read_text() == "precious"
