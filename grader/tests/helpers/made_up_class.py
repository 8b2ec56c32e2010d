"""A class for the pages' tests. A few jobs are really checked, and many hand them in."""

import shutil
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.runner.checkers import check_all
from mrdojo.checks.settings import CheckRequest, settings_for
from mrdojo.classroom.marks import ClassMarks, Grade, Lateness, StudentMarks
from mrdojo.classroom.students import Student, Submission
from support import job_source, write

INDEX = find("inverted-index")
SOUND = job_source("""
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, values):
        postings = sorted(values)
        yield term, (len(postings), postings)
""")
SOURCES = {
    "right": SOUND,
    "unsorted": SOUND.replace("sorted(values)", "list(values)"),
    "wasteful": SOUND.replace("(docno, tf)", "(docno, tf, line)").replace(
        "sorted(values)", "sorted(value[:2] for value in values)"
    ),
    "wrong": SOUND.replace("len(postings)", "len(postings) + 1"),
    "name-error": SOUND.replace("words(line)", "words(text)"),
    "syntax-error": SOUND.replace("items():", "items()"),
    "starter": INDEX.starter.read_text(encoding="utf-8"),
}
DUE = datetime.fromisoformat("2030-03-01T23:59:00-05:00")
TWO_DAYS_LATE = Lateness(
    DUE, datetime.fromisoformat("2030-03-03T14:30:00Z"), timedelta(hours=33.5), days=2, percent=25
)


@dataclass
class Checked:
    job: Path
    result: ChallengeResult


def check_jobs(folder, sources=SOURCES):
    jobs = [write(folder / name / INDEX.starter.name, source) for name, source in sources.items()]
    requests = [CheckRequest(INDEX, INDEX.folder, job, 10) for job in jobs]
    results = check_all(requests, settings_for(Course()))
    return {
        job.parent.name: Checked(job, result) for job, result in zip(jobs, results, strict=True)
    }


def copies_of_the_challenge(folder, how_many):
    copies = []
    for number in range(1, how_many + 1):
        own = shutil.copytree(INDEX.folder, folder / "challenges" / f"weekly_task_{number}")
        copies.append(replace(INDEX, folder=own))
    return copies


def marks_of(student_id, name, challenges, jobs):
    """A student's marks for one checked job, or None, in each challenge."""
    student = Student(student_id, student_id, "canvas")
    grades = [Grade(student, challenge.id, 10) for challenge in challenges]
    for grade, checked in zip(grades, jobs, strict=True):
        if checked:
            origin = f"{student_id}_{grade.challenge}-1.py"
            grade.submission = Submission(grade.challenge, checked.job, origin)
            grade.take(checked.result)
    return StudentMarks(student, grades, name)


def class_of(students, challenges):
    return ClassMarks(challenges, students)


def hold(grade, reason):
    grade.submission = replace(grade.submission or Submission(grade.challenge), problem=reason)


def large_class(size, challenges, checked):
    rng = Random(0)
    choices = [*checked.values(), None] + [checked["right"]] * 8
    students = []
    for number in range(1, size + 1):
        jobs = rng.choices(choices, k=len(challenges))
        students.append(marks_of(f"s{number}", f"Student, {number:03}", challenges, jobs))
        grade = rng.choice(students[-1].grades)
        if number % 10 == 0 and grade.job:
            grade.lateness = TWO_DAYS_LATE
        elif number % 49 == 0:
            hold(grade, "these two files differ: a.py, b.py")
    return class_of(students, challenges)
