"""Builds small classes for the intake tests."""

import io
import json
import tarfile
import zipfile

from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course
from mrdojo.checks.results import ChallengeResult
from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.marks import new_grade
from mrdojo.classroom.submissions.download import read_class

INDEX, COUNT = "inverted-index", "word-count"
JOB = "inverted_index.py"
COURSE = Course(available=[find(INDEX), find(COUNT)])


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def work(student, challenge=INDEX):
    return student.submission_for(challenge)


def jobs(download, challenge=INDEX):
    """Student id -> the job's text, or None."""
    found = {student.id: work(student, challenge) for student in download.students}
    return {id: each.job.read_text() if each and each.job else None for id, each in found.items()}


def grade_of(student, score=0, challenge=INDEX, file=None):
    """The student's mark, if the checks gave their job this score."""
    grade = new_grade(student, challenge, 10, Adjustment(file=file), [INDEX, COUNT])
    if grade.job:
        grade.take(ChallengeResult(challenge, score, 10))
    return grade


def why_held(student, challenge=INDEX):
    return grade_of(student, 0, challenge).why_held


def unused(download):
    """The paths of the files that were passed over."""
    submissions = [each for student in download.students for each in student.submissions]
    files = [*download.strays, *(file for each in submissions for file in each.unused)]
    return list(dict.fromkeys(file.origin for file in files))


def read_path(source, *choices, course=COURSE):
    def choices_of(student):
        return [choice for choice in choices if choice.student == student.id]

    return read_class(source, course, source.parent / "scratch", choices_of)
