"""Grades a class: reads the submissions, checks those that have changed, and keeps each result."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.checks.runner.pool import CheckerPool
from mrdojo.checks.settings import CheckRequest, Settings
from mrdojo.classroom.copying.twins import shipped_twin
from mrdojo.classroom.grades import GRADER_ERROR, ClassResults, Grade, Lateness, StudentMarks
from mrdojo.classroom.intake import read_class
from mrdojo.classroom.store import Store, result_key
from mrdojo.engine.sandbox.confine import obstacle
from mrdojo.errors import UserError


def require_confinement(way_out: str) -> None:
    if reason := obstacle():
        raise UserError(
            f"students' code cannot be confined here: {reason}. Grade in WSL 2 or a Linux "
            f"container, or, on a machine that you can throw away, {way_out}"
        )


def collect(source: Path, course: Course, names: Sequence[str], store: Store) -> ClassResults:
    """The class's work on the named challenges, the course's, or else all that anyone handed in."""
    named = course.find(list(names) or course.file.challenges)
    # Every known job name is looked for, so that work on other challenges is not a stray file.
    intake = read_class(source, course.available, store.scratch, due=course.file.late.due)
    handed_in = Counter(name for student in intake.students for name in student.jobs)
    challenges = named or [c for c in course.available if handed_in[c.id]]
    if not challenges:
        raise UserError(
            f"{source}: holds no job to grade. A job is named after its challenge, as in "
            f"{course.available[0].starter.name}; use --challenge ID to see what was not matched"
        )
    return ClassResults(challenges, intake)


def grade_class(
    results: ClassResults,
    course: Course,
    settings: Settings,
    store: Store,
    progress: Callable[[str, float], None],
) -> None:
    """Fill in the grades."""
    orders: dict[str, CheckRequest] = {}
    waiting: dict[str, list[Grade]] = {}
    for student in results.intake.students:
        results.students.append(StudentMarks(student, [], student.name))
        for challenge in results.challenges:
            grade = Grade(student, challenge.id, course.points_for(challenge))
            results.students[-1].grades.append(grade)
            work = student.jobs.get(challenge.id)
            if problem := student.problems.get(challenge.id):
                grade.hold(problem)
            elif work:
                late, percent = course.late_penalty(work.late, work.submitted_at)
                grade.lateness = Lateness(days=int(late), percent=percent)
                grade.same_as = shipped_twin(challenge, work.job)
                order = CheckRequest(challenge, challenge.folder, work.job, grade.max_score)
                key = grade.result_key = result_key(order, settings)
                if known := store.get(key):
                    grade.take(known)
                else:
                    orders[key] = order
                    waiting.setdefault(key, []).append(grade)

    keys = {order: key for key, order in orders.items()}
    with CheckerPool(settings, (order.tests for order in keys), len(keys)) as checkers:
        for order, result in checkers.check(keys):
            if result.status != GRADER_ERROR:  # Those are tried again on the next run.
                store.put(keys[order], result)
            for grade in waiting[keys[order]]:
                grade.take(result)
            results.checked += 1
            progress(f"graded {results.checked} of {len(keys)} jobs", results.checked / len(keys))
