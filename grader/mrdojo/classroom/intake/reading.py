"""A class's submissions, read one student at a time."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.classroom.intake.layouts import (
    Sender,
    Upload,
    class_folder,
    is_one_workspace,
    open_class_zip,
    senders,
)
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import KnownJobs
from mrdojo.classroom.intake.records import Choice, Intake, Student, Unmatched
from mrdojo.classroom.intake.staging import staged
from mrdojo.classroom.intake.tree import disk_item
from mrdojo.classroom.intake.work import Work
from mrdojo.errors import UserError
from mrdojo.escaping import printable

_EXPECTED = (
    "Give a folder or zip that holds one folder or zip for each student, "
    "a Canvas, Moodle or Gradescope download, or nbgrader's submitted/"
)


def read_class(
    source: Path,
    challenges: Sequence[Challenge],
    scratch: Path,
    choices: Sequence[Choice] = (),
    due: datetime | None = None,
) -> Intake:
    """Every student in a folder or zip, with a copy of each of their jobs under `scratch`."""
    if not source.exists():
        raise UserError(f"{source}: no such file or folder")
    known = KnownJobs(challenges)
    try:
        with ExitStack() as opened:
            found, strays = _find_senders(source, known, scratch, opened)
            scratch.mkdir(parents=True, exist_ok=True)
            copies = Path(tempfile.mkdtemp(prefix="jobs-", dir=scratch))
            intake = Intake([], strays)
            for number, sender in enumerate(found, start=1):
                with tempfile.TemporaryDirectory(dir=copies) as unpacked:
                    files = staged(sender.uploads, Path(unpacked), known)
                    own_choices = [choice for choice in choices if choice.student == sender.id]
                    work = Work(sender, files, known, own_choices, due)
                    intake.students.append(work.student(copies / str(number)))
                    intake.unmatched.extend(work.unmatched())
            return intake
    except Unusable as fault:
        raise UserError(printable(f"{source} {fault}. {_EXPECTED}")) from None
    except OSError as error:
        raise UserError(f"{scratch}: cannot copy submissions there: {error.strerror}") from None


def read_upload(folder: Path, challenges: Sequence[Challenge], scratch: Path) -> Student:
    """One student's work in a folder, read as it would be in a class. `scratch` must be empty."""
    known = KnownJobs(challenges)
    sender = Sender("you", "you", "folder", None, [Upload(disk_item(folder, ""), folder.name)])
    files = staged(sender.uploads, scratch, known)
    return Work(sender, files, known, choices=(), due=None).student(scratch / "jobs")


def _find_senders(
    source: Path, known: KnownJobs, scratch: Path, opened: ExitStack
) -> tuple[list[Sender], list[Unmatched]]:
    root = disk_item(source.resolve(), origin="")
    if root.fault:
        raise Unusable(root.fault)
    if not root.is_folder:
        root = open_class_zip(root, opened)
    root, passed = class_folder(root, known, opened)
    if root.on_disk and scratch.resolve().is_relative_to(root.on_disk):
        raise UserError(f"{scratch}: is among the submissions; choose a folder outside {source}")
    if is_one_workspace(root, known):
        raise Unusable("is one student's work")
    found, strays = senders(root)
    if not found:
        raise Unusable("holds no student's work")
    return found, passed + strays
