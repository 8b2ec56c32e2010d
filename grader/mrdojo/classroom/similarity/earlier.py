"""Earlier terms' work, which is read for comparing and never run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.classroom import store
from mrdojo.classroom.folder.deliveries import whole_class
from mrdojo.classroom.folder.record import read_record
from mrdojo.classroom.intake import Intake, read_class
from mrdojo.errors import UserError


def read_earlier(paths: Sequence[Path], course: Course, scratch: Path) -> dict[str, Intake]:
    """The class in each folder or zip, under its name, or its path if two have the same name."""
    distinct = list(dict.fromkeys(path.resolve() for path in paths))
    uses = Counter(path.name for path in distinct)
    return {
        path.name if uses[path.name] == 1 else path.as_posix(): _class_in(path, course, scratch)
        for path in distinct
    }


def _class_in(path: Path, course: Course, scratch: Path) -> Intake:
    if not path.exists():
        raise UserError(f"{path}: is named as an earlier term, but does not exist")
    if record := read_record(path):
        return whole_class(record.deliveries, {}, path / store.FOLDER / store.JOBS).intake
    term = read_class(path, course.available, scratch)
    if not any(student.jobs for student in term.students):
        raise UserError(
            f"{path}: is named as an earlier term, but holds no job. Name that term's "
            "submissions, as you gave them to `mrdojo grade`"
        )
    return term
