"""Gathers the jobs to compare: those of this class, and those of earlier terms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.classroom.marks import ClassMarks
from mrdojo.classroom.results import record
from mrdojo.classroom.results.upgrade import open_record
from mrdojo.classroom.similarity.jobs import Work, code_of
from mrdojo.classroom.similarity.pairs import Pair, similar_pairs
from mrdojo.classroom.similarity.shipped import same_as_shipped
from mrdojo.classroom.students import Student
from mrdojo.classroom.submissions.download import read_class
from mrdojo.errors import UserError


def read_earlier(paths: Sequence[Path], course: Course, scratch: Path) -> dict[str, list[Student]]:
    """The class in each folder or zip, under its name, or its path if two have the same name."""
    distinct = list(dict.fromkeys(path.resolve() for path in paths))
    uses = Counter(path.name for path in distinct)
    return {
        path.name if uses[path.name] == 1 else path.as_posix(): _class_in(path, course, scratch)
        for path in distinct
    }


def _class_in(path: Path, course: Course, scratch: Path) -> list[Student]:
    if not path.exists():
        raise UserError(f"{path}: is named as an earlier term, but does not exist")
    if (path / record.FILE_NAME).is_file():
        return open_record(path).students
    students = read_class(path, course, scratch).students
    if not any(each.job for student in students for each in student.submissions):
        raise UserError(
            f"{path}: is named as an earlier term, but holds no job. Name that term's "
            "submissions, as you gave them to `mrdojo grade`"
        )
    return students


def compare_class(
    marks: ClassMarks, earlier: Mapping[str, list[Student]], cache: Path
) -> list[Pair]:
    """The pairs that look alike, the closest first. It also fills in each grade's `same_as`."""
    pairs: list[Pair] = []
    for challenge in marks.challenges:
        students = []
        for grade in marks.all_grades:
            if grade.challenge == challenge.id and grade.job and grade.submission:
                grade.same_as = same_as_shipped(challenge, grade.job)
                # Only partners have the very same file of a download.
                upload = f"{grade.submission.origin} {grade.job.parent.name}"
                students.append(Work(grade.student.id, "student", code_of(grade.job), upload))
        pairs += similar_pairs(challenge, students, list(_jobs_of(earlier, challenge.id)), cache)
    return sorted(pairs, key=lambda pair: -pair.similarity)


def _jobs_of(terms: Mapping[str, list[Student]], challenge: str) -> Iterator[Work]:
    for term, students in terms.items():
        for student in students:
            if jobs := [each.job for each in student.history(challenge) if each.job]:
                yield Work(f"{term}/{student.id}", "earlier", code_of(jobs[-1]))
