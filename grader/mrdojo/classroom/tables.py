"""The CSV files that grading writes, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from mrdojo.checks.results import LEVELS
from mrdojo.classroom.grades import Grade
from mrdojo.escaping import printable

GRADES_FILE = "grades.csv"
_GRADE_COLUMNS = (
    *("student", "challenge", "score", "max_score", "status", "name", *LEVELS),
    *("late", "late_penalty", "diagnosis", "same_as", "detail", "days_late", "file", "note"),
)

Cell = str | float | None


def grades_csv(grades: Iterable[Grade]) -> bytes:
    rows = [_grade_row(grade) for grade in grades]
    return csv_file(_GRADE_COLUMNS, [[row.get(name) for name in _GRADE_COLUMNS] for row in rows])


def _grade_row(grade: Grade) -> dict[str, Cell]:
    return {
        "student": grade.student.id,
        "challenge": grade.challenge,
        "score": grade.score,
        "max_score": grade.max_score,
        "status": grade.status,
        "name": grade.student.name,
        **{str(level): points for level, points in grade.levels.items()},
        "late": "yes" if grade.late else "",
        "late_penalty": grade.penalty or None,
        "diagnosis": grade.diagnosis,
        "same_as": grade.same_as,
        "detail": grade.detail,
        "days_late": grade.lateness.days or None,
        "file": grade.work.origin if grade.work else "",
        "note": grade.note,
    }


def csv_file(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows(map(cell_text, row) for row in [header, *rows])
    return table.getvalue().encode()


def cell_value(text: str) -> str:
    """A cell's text without the quotes that `cell_text` put before a formula's sign."""
    return re.sub(r"(^|;)'(?=\s*[=+@-])", r"\1", text)


def cell_text(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.10g}"
    text = printable(value).replace("\n", "\\n").replace("\t", "\\t")
    # A spreadsheet would run these as formulas, also after a semicolon where that parts columns.
    for sign in "=+-@":
        text = text.replace(f";{sign}", f";'{sign}")
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
