"""What `init` hands out, how it updates a workspace, and what `submit` and `-o` leave alone."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from mrdojo.authoring.new import scaffold
from mrdojo.catalog.challenges import Manifest
from mrdojo.catalog.course import read_course
from mrdojo.engine.jobs import sources
from mrdojo.workspace.folder import Workspace
from mrdojo.workspace.record import digest_of, read_record, write_record
from support import COUNTING, job_source, solution_of, write
from support import mrdojo_in_process as mrdojo

PRIVATE = "challenges/first_seen"
TESTS = f"{PRIVATE}/test_first_seen.py"
JOB = "challenges/word_count/word_count.py"


def files_under(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def append(path, text):
    write(path, path.read_text() + text)


def listed(dojo):
    return [challenge.id for challenge in Workspace(dojo).chosen]


@pytest.fixture
def course(tmp_path):
    scaffold("first-seen", tmp_path / "course")
    write(tmp_path / "course" / "course.toml", 'challenges = ["word-count", "first-seen"]')
    return tmp_path / "course"


@pytest.fixture
def dojo(course):
    assert mrdojo("init", "../dojo", cwd=course).exit_code == 0
    return course.parent / "dojo"


@pytest.mark.slow
def test_a_handout_has_what_the_challenge_names_and_nothing_else(course):
    folder = course / PRIVATE
    append(folder / "model.py", '\nNAMES = "tables", "list #2.txt", f"part{1}.csv"\n')
    append(
        folder / "model.py", 'PARTS = ("tables", "reader.py"), "cities" + ".tsv", "%d.dat" % 1\n'
    )
    append(folder / "first_seen.py", "\nimport helper, package\n")
    append(folder / "README.md", "\n![A picture](images/flow.png) Keep notes on your draft.\n")
    write(
        folder / "challenge.toml", 'hand_out = ["more"]\n' + (folder / "challenge.toml").read_text()
    )
    needed = ["tables/a/b.tsv", "list #2.txt", "part7.csv", "helper.py", "helped.txt"]
    needed += ["images/flow.png", "more/x.bin", "test_more.py"]
    needed += ["tables/reader.py", "cities.tsv", "3.dat", "package/deep/module.py"]
    secret = ["first_seen.py~", "first_seen.py.bak", ".first_seen.py.swp", "draft.py", "notes/a.md"]
    secret += ["tables/answer.py", "tables/answer.py.txt", "tables/b.tsv.orig", "answer.ipynb"]
    for name in needed + secret:
        write(folder / name, "'helped.txt'" if name == "helper.py" else "")
    said = mrdojo("init", "../dojo", cwd=course).stdout
    handed_out = files_under(course.parent / "dojo" / PRIVATE).keys()
    assert handed_out >= set(needed) and not handed_out & set(secret)
    assert "draft.py" in said and "hand_out" in said


@pytest.mark.slow
def test_a_starter_that_was_solved_in_place_is_refused(course):
    solved = (course / "solutions" / "first_seen.py").read_text()
    leftover = '\ndef unused():\n    raise NotImplementedError("not written yet")\n'
    write(course / PRIVATE / "first_seen.py", solved + leftover)
    finished = mrdojo("init", "../dojo", cwd=course)
    assert finished.exit_code == 2 and "solved in place" in finished.stderr
    assert not (course.parent / "dojo").exists()


@pytest.mark.slow
def test_an_update_brings_the_new_course_and_keeps_the_students_files(course, dojo):
    mine = {JOB: b"my work", f"{PRIVATE}/first_seen.py": b"mine", f"{PRIVATE}/notes.txt": b"notes"}
    for name, content in mine.items():
        write(dojo / name, content)
    append(course / TESTS, "# mended\n")
    append(course / PRIVATE / "first_seen.py", "# a better starter\n")
    write(course / "second.toml", 'challenges = ["first-seen", "tf-idf"]\n[limits]\nseconds = 9')
    mrdojo("init", dojo, "--course", course / "second.toml", cwd=dojo)
    assert mine.items() <= files_under(dojo).items()
    assert (dojo / TESTS).read_text().endswith("# mended\n")
    assert listed(dojo) == ["first-seen", "tf-idf"]
    assert Workspace(dojo).course.file.limits.seconds == 9
    assert (dojo / JOB).with_name("README.md").exists()


@pytest.mark.slow
def test_a_dropped_challenge_that_was_not_begun_goes_whole(course, dojo):
    write(course / "course.toml", 'challenges = ["tf-idf"]')
    mrdojo("init", dojo, cwd=course)
    assert sorted(path.name for path in (dojo / "challenges").iterdir()) == ["README.md", "tf_idf"]


@pytest.mark.slow
@pytest.mark.parametrize("where", [".", ".."])
def test_an_update_without_the_course_changes_nothing_of_it(course, dojo, where):
    write(dojo / PRIVATE / "first_seen.py", (course / "solutions" / "first_seen.py").read_text())
    before = files_under(dojo)
    assert mrdojo("init", dojo, cwd=dojo / where).exit_code == 0
    assert files_under(dojo) == before


@pytest.mark.slow
def test_tests_that_both_sides_changed_are_kept_with_the_new_ones_beside_them(course, dojo):
    append(dojo / TESTS, "# mine\n")
    assert "You changed" not in mrdojo("init", dojo, cwd=course).stdout
    append(course / TESTS, "# mended\n")
    assert f"You changed {TESTS}" in mrdojo("init", dojo, cwd=course).stdout
    assert (dojo / TESTS).read_text().endswith("# mine\n")
    [challenge] = Workspace(dojo).course.find(["first-seen"])
    assert "test_first_seen.py.new" in Workspace(dojo).what_is_stale(challenge)[0]
    (dojo / f"{TESTS}.new").replace(dojo / TESTS)
    assert (dojo / TESTS).read_text().endswith("# mended\n")
    assert Workspace(dojo).what_is_stale(challenge) == []


@pytest.mark.slow
def test_check_runs_the_kits_tests_and_those_that_the_student_added(dojo):
    tests = dojo / "challenges/word_count/test_word_count.py"
    lenient = "def test_example(job):\n    assert False\ndef test_in_the_copy(job):\n    pass\n"
    write(tests, lenient)
    write(tests.with_name("test_mine.py"), "def test_beside_it(job):\n    pass\n")
    write(dojo / JOB, job_source(COUNTING))
    [result] = json.loads(mrdojo("check", "word-count", "--json", cwd=dojo).stdout)
    passed = [check["name"] for check in result["checks"] if check["status"] == "passed"]
    assert result["score"] == 8
    assert {"test_example", "test_in_the_copy", "test_beside_it"} <= set(passed)


@pytest.mark.slow
def test_a_stale_copy_of_the_tests_is_not_run_and_check_says_how_to_update(dojo):
    name, stale = "challenges/word_count/test_word_count.py", b"import gone_since\n"
    write(dojo / name, stale)
    write_record(dojo, read_record(dojo) | {name: digest_of(stale)})
    finished = mrdojo("check", "word-count", cwd=dojo / "challenges")
    assert finished.exit_code == 1 and "mrdojo init .." in finished.stderr


def test_challenges_that_the_kit_adds_later_must_be_asked_for(tmp_path):
    mrdojo("init", "dojo", cwd=tmp_path)
    dojo, later = tmp_path / "dojo", "challenges/tf_idf/"
    for path in (dojo / later).iterdir():
        path.unlink()
    (dojo / later).rmdir()
    write_record(dojo, {k: v for k, v in read_record(dojo).items() if not k.startswith(later)})
    assert "--all" in mrdojo("init", "dojo", cwd=tmp_path).stdout
    assert "tf-idf" not in mrdojo("list", cwd=dojo).stdout
    mrdojo("init", "dojo", "--all", cwd=tmp_path)
    assert "tf-idf" in listed(dojo)


@pytest.mark.slow
def test_a_course_file_that_names_no_challenges_gets_the_first_nine_and_its_own(course):
    write(course / "course.toml", "[late]\npercent = 10")
    mrdojo("init", "../dojo", cwd=course)
    assert len(listed(course.parent / "dojo")) == 9 + 1
    read = read_course(course / "course.toml")
    later = replace(read.available[0], manifest=Manifest("Added later", 99, ["a hint"]))
    read.available.append(later)
    assert later not in read.chosen


@pytest.mark.slow
def test_submit_takes_every_begun_job_and_names_those_that_it_cannot(course, dojo):
    solved = (course / "solutions" / "first_seen.py").read_text()
    write(dojo / PRIVATE / "first_seen.py", solved + '# NotImplementedError("not written yet")\n')
    write(dojo / "challenges/tf_idf/tf_idf.py", solution_of("tf-idf"))
    write(dojo / "challenges/word_count/word_count (1).py", solution_of("word-count"))
    finished = mrdojo("submit", cwd=dojo)
    names = zipfile.ZipFile(dojo / "submission.zip").namelist()
    assert sorted(names) == [f"{PRIVATE}/first_seen.py", "challenges/tf_idf/tf_idf.py"]
    assert "does not ask: tf-idf" in finished.stdout and "word_count (1).py" in finished.stdout
    assert finished.exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["big.txt", "../../data/stopwords.txt", ".hidden", "folder"])
def test_submit_warns_of_a_declared_file_that_is_not_in_the_zip(dojo, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_BYTES", 10_000)
    for made in ("big.txt", ".hidden", "folder/big.txt"):
        write((dojo / JOB).parent / made, "x" * 10_001)
    write(dojo / JOB, f"FILES = [{name!r}]")
    finished = mrdojo("submit", cwd=dojo)
    assert finished.exit_code == 1 and f"names {name}, which is not in the zip" in finished.stderr


@pytest.mark.parametrize("command", ["run", "trace"])
@pytest.mark.parametrize("output", ["helper.py", "lib/deep.py", "table.txt", "link"])
def test_output_never_replaces_a_part_of_the_job(tmp_path, command, output):
    write(tmp_path / "job.py", "import helper\n" + solution_of("word-count"))
    write(tmp_path / "helper.py", "TABLE = open('table.txt').read()")
    for name in ("in.txt", "table.txt", "lib/deep.py"):
        write(tmp_path / name, "precious")
    (tmp_path / "link").hardlink_to(tmp_path / "helper.py")
    before = files_under(tmp_path)
    finished = mrdojo(command, "job.py", "in.txt", "-o", output, cwd=tmp_path)
    assert finished.exit_code == 2 and "cannot replace it" in finished.stderr
    assert files_under(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [[], ["job.py", "--dirs", "texts"]], ids=["stdin", "dirs"])
def test_output_never_replaces_standard_input_or_a_file_in_a_side_folder(tmp_path, arguments):
    precious = write(tmp_path / "texts" / "in.txt", "precious")
    write(tmp_path / "job.py", solution_of("word-count"))
    command = [sys.executable, "-m", "mrdojo", "run", "job.py", *arguments, "-o", precious]
    with open(precious) as text:
        finished = subprocess.run(command, cwd=tmp_path, stdin=text, capture_output=True, text=True)
    assert "cannot replace it" in finished.stderr and precious.read_text() == "precious"
