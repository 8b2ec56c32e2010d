"""Earlier terms' submissions, which are read for comparing and never run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.classroom.intake import Intake, read_class
from mrdojo.errors import UserError


def read_earlier(
    given: Sequence[Path], course: Course, submissions: Path, scratch: Path
) -> dict[str, Intake]:
    """The classes in the given folders and zips, and in the course file's, each under its name."""
    paths = list(dict.fromkeys(path.resolve() for path in (*course.earlier, *given)))
    uses = Counter(path.name for path in paths)
    terms = {}
    for path in paths:
        if path == submissions.resolve():
            raise UserError(f"{path}: is the class being graded, so it cannot be an earlier term")
        if not path.exists():
            raise UserError(f"{path}: is named as an earlier term, but does not exist")
        term = read_class(path, course.available, scratch)
        if not any(student.jobs for student in term.students):
            raise UserError(
                f"{path}: is named as an earlier term, but holds no job. Name that term's "
                "submissions, as you gave them to `mrdojo grade`"
            )
        terms[path.name if uses[path.name] == 1 else path.as_posix()] = term
    return terms
