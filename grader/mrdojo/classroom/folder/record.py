"""What a results folder remembers of its assignment, in private/assignment.json."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from mrdojo.classroom import store
from mrdojo.classroom.folder.deliveries import Delivery
from mrdojo.classroom.folder.places import Place
from mrdojo.errors import UserError
from mrdojo.saving import save

FILE_NAME = f"{store.FOLDER}/assignment.json"
# Folders of format 1 have no such file: see upgrading.py. A field that is added here, or to the
# intake's records, needs a default. Any other change needs a new format and a migration.
FORMAT = 2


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


@dataclass
class PastStudent:
    name: str
    marks: dict[str, PastMark] = field(default_factory=dict)
    platform: str = ""
    lasting_id: str = ""  # The same in every assignment, which Moodle's number is not.


@dataclass
class Record:
    format: int = FORMAT
    course: Place | None = None  # A course file, or else a folder of private challenges.
    challenges: list[str] = field(default_factory=list)
    challenges_were_named: bool = False
    total_is_settled: bool = False  # Whether these challenges have gone into a sheet.
    sheet: Place | None = None
    column: str | None = None
    gradebook: Place | None = None  # To write marks to.
    due_dates: Place | None = None  # A gradebook to read due dates and extensions from.
    earlier: list[Place] = field(default_factory=list)  # Earlier terms, to compare jobs with.
    deliveries: list[Delivery] = field(default_factory=list)
    students: dict[str, PastStudent] = field(default_factory=dict)
    applied: str | None = None  # The digest of adjustments.csv in the marks; None during a run.
    former_students: list[str] = field(default_factory=list)
    # Each file that grading wrote, with its digest, or both digests while it is being replaced.
    written: dict[str, list[str]] = field(default_factory=dict)


def read_record(out: Path) -> Record | None:
    path = out / FILE_NAME
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        is_newer = fields["format"] > FORMAT
        if not is_newer:
            return msgspec.convert(fields, Record, dec_hook=lambda kind, value: kind(value))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError(
            f"{path}: damaged. Restore it, or delete it and grade all of the submissions again"
        ) from None
    raise UserError(f"{path}: written by a newer mrdojo; upgrade to use these results")


def save_record(out: Path, record: Record) -> None:
    fields = msgspec.to_builtins(record, enc_hook=Path.as_posix)
    save(out / FILE_NAME, json.dumps(fields).encode())
