"""Who handed in each folder of Gradescope's export of submissions, and when."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
import yaml

from mrdojo.classroom.platforms.timestamps import time_in
from mrdojo.classroom.students import Student
from mrdojo.classroom.submissions.files import File, reading
from mrdojo.classroom.submissions.limits import Unusable

METADATA_FILE = "submission_metadata.yml"

_FIELD_OF_SUBMISSION = re.compile(r"  (:?\w+):")


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""  # The student's number at their school, if the roster has one.
    email: str = ""


class _Upload(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []  # A group has several.
    created_at: str = ""


def uploads_in(metadata: File) -> list[tuple[Student, str, datetime | None]]:
    """Each student, with the name of the folder that they handed in, and the time."""
    found = []
    email_by_id: dict[str, str] = {}
    for folder, upload in _read(metadata).items():
        for person in upload.submitters:
            id = person.sid or person.email or folder
            if email_by_id.setdefault(id, person.email) != person.email:
                id = person.email  # The roster gives two students one number.
            student = Student(id, person.name or id, "gradescope", email=person.email)
            found.append((student, folder, time_in(upload.created_at, due=None)))
    return found


def _read(file: File) -> dict[str, _Upload]:
    if not file.opener:
        raise Unusable(f"has a {METADATA_FILE} that {file.fault}")
    try:
        with reading(), io.TextIOWrapper(file.opener(), "utf-8-sig", "replace") as lines:
            # This loader leaves every value as text, so the student number 007 stays 007.
            content = yaml.load("".join(_without_results(lines)), yaml.BaseLoader)
        return msgspec.convert(content, dict[str, _Upload])
    except (Unusable, yaml.YAMLError, msgspec.ValidationError):
        raise Unusable(f"has a damaged {METADATA_FILE}, so export it again") from None


def _without_results(lines: Iterable[str]) -> Iterator[str]:
    """Leaves out every upload's output, which can be large and is not always valid YAML."""
    wanted = True
    for line in lines:
        if line.startswith(("---", "...")):
            continue
        if field := _FIELD_OF_SUBMISSION.match(line):
            wanted = field[1] in (":submitters", ":created_at")
        elif not line[0].isspace():
            wanted = True
        if wanted:
            yield line
