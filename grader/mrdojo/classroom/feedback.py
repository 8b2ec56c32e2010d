"""A self-contained page for each student, with nothing of anyone else's on it."""

import hashlib
import re
from collections import Counter
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.classroom.grades import ClassResults, Grade, total
from mrdojo.classroom.store import Store
from mrdojo.report.pages import render
from mrdojo.saving import save

FOLDER = "feedback"


def page_names(student_ids: list[str]) -> dict[str, str]:
    """A file name for each student that is safe and distinct on any file system."""
    plain = {name: re.sub(r"[^\w @.-]|^[ .-]", "_", name[:50]) for name in student_ids}
    uses = Counter(name.casefold() for name in plain.values())

    def distinct(student: str, name: str) -> str:
        digest = hashlib.sha256(student.encode(errors="backslashreplace")).hexdigest()[:8]
        return name if name == student and uses[name.casefold()] == 1 else f"{name}-{digest}"

    return {student: f"{distinct(student, name)}.html" for student, name in plain.items()}


def write_feedback(results: ClassResults, store: Store, out: Path) -> None:
    names = page_names([student.id for student in results.intake.students])
    for student, grades in zip(results.intake.students, results.grades, strict=True):
        page = render(
            "feedback.html",
            student=student,
            total=total(grades),
            maximum=sum(grade.max_score for grade in grades),
            sections=[
                _section(challenge, grade, store)
                for challenge, grade in zip(results.challenges, grades, strict=True)
            ],
        )
        save(out / FOLDER / names[student.id], page.encode())


def _section(challenge: Challenge, grade: Grade, store: Store) -> dict[str, object]:
    result = store.get(grade.result_key) if grade.result_key else None
    return {"challenge": challenge, "grade": grade, "result": result}
