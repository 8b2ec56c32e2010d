"""What a results folder remembers of its assignment, in private/assignment.json."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import msgspec

from mrdojo.classroom.results import store
from mrdojo.classroom.students import Student, UnusedFile
from mrdojo.saving import save

FILE_NAME = f"{store.FOLDER}/assignment.json"
# A field that is added here, or to a Student or a Submission, needs a default. Any other change
# needs a new format, and a step in upgrade.py.
FORMAT = 3


@dataclass(frozen=True)
class Place:
    """A file or folder that is found again if the results move, alone or together with it."""

    absolute: str
    from_results: str

    @classmethod
    def of(cls, path: Path, out: Path) -> Self:
        # A link to a file is not followed, since a course file's neighbours are the link's.
        absolute = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        if absolute.drive != out.resolve().drive:
            return cls(str(absolute), str(absolute))
        return cls(str(absolute), os.path.relpath(absolute, out.resolve()))

    def path(self, out: Path) -> Path:
        moved_along = Path(os.path.normpath(out.resolve() / self.from_results))
        return moved_along if moved_along.exists() else Path(self.absolute)


@dataclass
class PastMark:
    """A mark as the last run gave it, with enough to say why the next one differs."""

    score: float | None
    max_score: float
    status: str
    earned: float | None = None
    late_percent: float = 0
    job: str = ""  # The name of its folder in the store.
    result_key: str = ""
    bonus: float = 0  # It is part of the score.


@dataclass
class PastMarks:
    """One student's marks as the last run gave them."""

    name: str
    marks: dict[str, PastMark] = field(default_factory=dict)
    platform: str = ""
    lasting_id: str = ""  # The same in every assignment, which Moodle's number is not.


@dataclass
class Record:
    format: int = FORMAT

    # The settings
    course: Place | None = None  # A course file, or else a folder of private challenges.
    challenges: list[str] = field(default_factory=list)
    challenges_were_named: bool = False  # With --challenge or --drop, and not by the course file.
    total_is_settled: bool = False  # Whether these challenges have gone into a sheet.
    # The folder of each challenge that marked with the course's own tests, and not the kit's.
    # It is None in a folder from a release that did not note this.
    own_tests: dict[str, str] | None = field(default_factory=dict)
    with_secret_tests: list[str] = field(default_factory=list)  # The challenges that had some.
    sheet: Place | None = None
    column: str | None = None
    gradebook: Place | None = None  # To write marks to.
    due_dates: Place | None = None  # A gradebook to read due dates and extensions from.
    earlier: list[Place] = field(default_factory=list)  # Earlier terms, to compare jobs with.

    # The work
    students: list[Student] = field(default_factory=list)
    strays: dict[str, list[UnusedFile]] = field(default_factory=dict)  # By folder or zip.
    dropped: list[str] = field(default_factory=list)  # The ids of students and challenges.

    # The last run
    last_marks: dict[str, PastMarks] = field(default_factory=dict)  # By student.
    applied: str | None = None  # The digest of adjustments.csv in the marks; None during a run.
    # Each file that grading wrote, with its digest, or both digests while it is being replaced.
    written: dict[str, list[str]] = field(default_factory=dict)


def record_from(fields: dict[str, Any], out: Path) -> Record:
    """The only paths in a record are jobs. They are saved from the store's folder of jobs."""
    jobs = out / store.FOLDER / store.JOBS
    return msgspec.convert(fields, Record, dec_hook=lambda _, job: jobs / job)


def save_record(out: Path, record: Record) -> None:
    fields = msgspec.to_builtins(record, enc_hook=lambda job: f"{job.parent.name}/{job.name}")
    save(out / FILE_NAME, json.dumps(fields).encode())
