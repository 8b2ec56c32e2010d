"""Who handed in each folder of Gradescope's export of submissions, and when."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
import yaml

from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.timestamps import time_in
from mrdojo.classroom.intake.tree import Item, reading

METADATA_FILE = "submission_metadata.yml"

_FIELD_OF_SUBMISSION = re.compile(r"  (:?\w+):")


class Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""  # The student's number at their school, if the roster has one.
    email: str = ""


class Submission(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[Submitter] = []  # A group has several.
    created_at: str = ""

    @property
    def time(self) -> datetime | None:
        return time_in(self.created_at, due=None)


def read_metadata(file: Item) -> dict[str, Submission]:
    """Each submission, by the name of its folder."""
    if not file.opener:
        raise Unusable(f"has a {METADATA_FILE} that {file.fault}")
    try:
        with reading(), io.TextIOWrapper(file.opener(), "utf-8-sig", "replace") as lines:
            # This loader leaves every value as text, so the student number 007 stays 007.
            content = yaml.load("".join(_without_results(lines)), yaml.BaseLoader)
        return msgspec.convert(content, dict[str, Submission])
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
