"""For tests of what grading does around the checks: small classes, graded in this process.

The `quick` fixture stands in for the checks, so a job is only a line that says what it earns.
"""

import csv
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from mrdojo.authoring.new import scaffold
from mrdojo.catalog.course import Shares
from mrdojo.checks.results import LEVELS, ChallengeResult
from mrdojo.classroom import checker
from mrdojo.classroom.grade import grade_assignment
from mrdojo.classroom.options import Options
from mrdojo.classroom.summary import summary
from support import write

COUNT, INDEX = "word-count", "inverted-index"
BOTH = f'challenges = ["{COUNT}", "{INDEX}"]\n'
CANVAS = (
    "Student,ID,SIS Login ID,Section,Week 1 (7)\n    Points Possible,,,,100.00\n"
    '"One, Student",101,s1,A,\n"Two, Student",102,s2,A,\n"Three, Student",103,s3,A,\n'
)


def job(tenths):
    return f"EARNS = {tenths}\n"


def _check(requests):
    for request in requests:
        earns = re.search(r"EARNS = (\d+)", request.job.read_text())  # A solution has none.
        score = request.points * int(earns[1] if earns else 10) / 10
        levels = {level: round(Shares().worth(level, score), 4) for level in LEVELS}
        yield request, ChallengeResult(request.challenge.id, score, request.points, levels=levels)


@pytest.fixture
def quick(monkeypatch, tmp_path):
    pool = SimpleNamespace(check=_check, grow_to=lambda most: None, __exit__=lambda: None)
    monkeypatch.setattr(checker, "CheckerPool", lambda *_, most: pool)
    monkeypatch.chdir(tmp_path)


def hand_in(folder, student, count=None, index=None):
    for name, tenths in {"word_count.py": count, "inverted_index.py": index}.items():
        if tenths is not None:
            write(Path(folder, student, name), job(tenths))


def upload(name, tenths):
    """A file of a Canvas download, such as `one_LATE_101_9001_word_count.py`."""
    write(Path("class", name), job(tenths))


def grade(submissions=None, out="out", **options):
    """What the command would print."""
    paths = {
        name: Path(value) for name, value in options.items() if name.endswith(("sheet", "file"))
    }
    source = Path(submissions) if submissions else None
    return summary(grade_assignment(Options(Path(out), source, unconfined=True, **options | paths)))


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(out="out"):
    """Each student's scores in grades.csv, with a space between them."""
    found = {}
    for row in table(Path(out, "grades.csv")):
        found.setdefault(row["student"], []).append(row["score"] or row["status"])
    return {student: " ".join(row) for student, row in found.items()}


def uploaded(path="out/upload-sheet.csv"):
    """The grade for each student in CANVAS, or nothing if the upload has no row for them."""
    grades = {row["ID"]: row["Week 1 (7)"] for row in table(path)[1:]}
    assert all(grades.values()), "an empty cell would clear a mark"
    return [grades.get(id, "") for id in sorted({"101", "102", "103", *grades})]


def adjust(text, out="out"):
    write(Path(out, "adjustments.csv"), text)


def published(out="out"):
    """Every file outside private/."""
    files = {path.relative_to(out): path for path in Path(out).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if name.parts[0] != "private"}


ID, JOB = "first-seen", "first_seen.py"
# It reads a file through a module, and both lie outside the challenge's folder.
TESTS = """
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "shared"))
from mrdojo.catalog.cases import Case
from wording import wanted_word

def test_a_line(job):
    job.check(Case.of("war or peace"))

def test_a_word(job):
    assert wanted_word() in job.run(Case.of("war and peace"))
"""
HELPER = """
from functools import cache
from pathlib import Path

@cache
def wanted_word():
    return Path(__file__).with_name("word.txt").read_text()
"""


def private_course(root):
    """A course whose one challenge has two quick tests. Gives the solution."""
    scaffold(ID, root)
    write(root / "challenges" / "first_seen" / "test_first_seen.py", TESTS)
    write(root / "shared" / "wording.py", HELPER)
    write(root / "shared" / "word.txt", "war")
    write(root / "course.toml", f'challenges = ["{ID}"]\n[late]\npercent = 10')
    return (root / "solutions" / JOB).read_text(encoding="utf-8")
