"""Builds small classes for the intake tests."""

import io
import json
import tarfile
import zipfile

from mrdojo.catalog.challenges import find
from mrdojo.classroom.intake import read_class

INDEX, COUNT = "inverted-index", "word-count"
JOB = "inverted_index.py"
CHALLENGES = [find(INDEX), find(COUNT)]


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


def jobs(intake, challenge=INDEX):
    """Student id -> the job's text, or None."""
    return {
        student.id: student.jobs[challenge].job.read_text() if challenge in student.jobs else None
        for student in intake.students
    }


def read_path(source, *choices):
    return read_class(source, CHALLENGES, source.parent / "scratch", choices)
