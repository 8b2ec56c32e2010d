"""A class's marks: one for each student and challenge, and the table that lists them."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field

from mrdojo.checks.results import LEVEL_SHARES, ChallengeResult, Level
from mrdojo.classroom.intake import Student
from mrdojo.escaping import printable

# Statuses that have no score, because the instructor has to look first.
NEEDS_REVIEW, GRADER_ERROR = "needs-review", "grader-error"
COLUMNS = (
    *("student", "challenge", "score", "max_score", "status", "name", *LEVEL_SHARES),
    *("late", "late_penalty", "diagnosis", "same_as", "detail"),
)


@dataclass
class Grade:
    student: Student
    challenge: str
    max_score: float
    status: str = "missing"
    earned: float | None = 0  # before any late penalty
    levels: dict[Level, float] = field(default_factory=dict)
    late: bool = False
    penalty_percent: float = 0
    diagnosis: str = ""
    same_as: str = ""
    detail: str = ""
    result_key: str = ""

    @property
    def score(self) -> float | None:
        if self.earned is None or not self.penalty_percent:
            return self.earned
        return round(self.earned * (1 - self.penalty_percent / 100), 2)

    @property
    def penalty(self) -> float:
        return round((self.earned or 0) - (self.score or 0), 2)

    def take(self, result: ChallengeResult) -> None:
        self.status, self.earned, self.levels = result.status, result.score, result.levels
        self.diagnosis = next((check.diagnosis or "" for check in result.root_failures), "")
        if result.status == GRADER_ERROR:
            self.earned, self.levels, self.detail = None, {}, " ".join(result.notes)


def total(grades: Iterable[Grade]) -> float | None:
    """None while any of them needs the instructor."""
    scores = [grade.score for grade in grades]
    return None if None in scores else round(sum(score or 0 for score in scores), 2)


def grades_csv(grades: Iterable[Grade]) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(COLUMNS)
    for grade in grades:
        row = (
            *(grade.student.id, grade.challenge, grade.score, grade.max_score, grade.status),
            *(grade.student.name, *map(grade.levels.get, LEVEL_SHARES)),
            *("yes" * grade.late, grade.penalty or None),
            *(grade.diagnosis, grade.same_as, grade.detail),
        )
        writer.writerow(map(_cell, row))
    return table.getvalue().encode()


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.10g}"
    text = printable(value).replace("\n", "\\n").replace("\t", "\\t")
    # A spreadsheet would run these as formulas, also after a semicolon where that parts columns.
    for sign in "=+-@":
        text = text.replace(f";{sign}", f";'{sign}")
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
