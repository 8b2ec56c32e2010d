"""A class's submissions, read one student at a time."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mrdojo.classroom.intake.choosing import Work
from mrdojo.classroom.intake.layouts import class_folder, is_one_workspace, open_class_zip, senders
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import JobNames
from mrdojo.classroom.intake.records import Intake
from mrdojo.classroom.intake.staging import Staging
from mrdojo.classroom.intake.tree import disk_item
from mrdojo.errors import UserError
from mrdojo.escaping import printable

_EXPECTED = (
    "Give a folder or zip that holds one folder or zip for each student, "
    "a Canvas or Moodle download, or nbgrader's submitted/"
)


def read_class(source: Path, challenges: Sequence[str], scratch: Path) -> Intake:
    """Every student in a folder or zip, with a copy of each of their jobs under `scratch`."""
    if not source.exists():
        raise UserError(f"{source}: no such file or folder")
    try:
        with ExitStack() as opened:
            return _read(source, JobNames(challenges), scratch, opened)
    except Unusable as fault:
        raise UserError(printable(f"{source} {fault}. {_EXPECTED}")) from None
    except OSError as error:
        raise UserError(f"{scratch}: cannot copy submissions there: {error.strerror}") from None


def _read(source: Path, names: JobNames, scratch: Path, opened: ExitStack) -> Intake:
    root = disk_item(source.resolve(), origin="")
    if root.fault:
        raise Unusable(root.fault)
    if not root.is_folder:
        root = open_class_zip(replace(root, name=source.stem), opened)
    root, passed = class_folder(root, names, opened)
    if root.on_disk and scratch.resolve().is_relative_to(root.on_disk):
        raise UserError(f"{scratch}: is among the submissions; choose a folder outside {source}")
    if is_one_workspace(root, names):
        raise Unusable("is one student's work")
    found, strays = senders(root)
    if not found:
        raise Unusable("holds no student's work")

    scratch.mkdir(parents=True, exist_ok=True)
    copies = Path(tempfile.mkdtemp(prefix="jobs-", dir=scratch))
    intake = Intake([], passed + strays)
    for number, sender in enumerate(found, start=1):
        with tempfile.TemporaryDirectory(dir=copies) as unpacked:
            staging = Staging(Path(unpacked), names)
            for upload in sender.uploads:
                staging.add(upload)
            work = Work(sender, staging, names)
            intake.students.append(work.student(copies / str(number)))
            student = intake.students[-1].id
            intake.unmatched.extend(replace(file, student=student) for file in work.unmatched())
    return intake
