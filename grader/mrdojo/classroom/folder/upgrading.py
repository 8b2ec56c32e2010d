"""Opens a results folder of format 1, which has marks in grades.csv and remembers nothing else."""

import shutil
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.checks.results import LEVELS
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.folder.record import PastMark, PastStudent, Record, read_record
from mrdojo.classroom.sheets.table import heading, number, read_table
from mrdojo.classroom.tables import GRADES_FILE, Cell, cell_value
from mrdojo.errors import UserError

BACKUP = "before-upgrade"
_OUTPUTS = (GRADES_FILE, "report.html", "upload-*", "feedback/*.html")


def record_of(out: Path) -> Record:
    """The folder's record, whichever release wrote the folder."""
    if record := read_record(out):
        return record
    record = Record()
    for row in _old_rows(out):
        student = record.students.setdefault(row["student"], PastStudent(row.get("name", "")))
        earned, penalty = _earned(row), _number(row, "late_penalty") or 0
        student.marks[row["challenge"]] = PastMark(
            score=_number(row, "score"),
            max_score=_number(row, "max_score") or 0,
            status=row.get("status", ""),
            earned=earned,
            late_percent=100 * penalty / earned if earned else 0,
        )
        if row["challenge"] not in record.challenges:
            record.challenges.append(row["challenge"])
        record.challenges_were_named = True
    return record


def needs_upgrade(record: Record) -> bool:
    return bool(record.students) and not record.deliveries


def hand_edits(out: Path) -> list[dict[str, Cell]]:
    """The scores in grades.csv that its other columns do not add up to, as adjustments."""
    edits: list[dict[str, Cell]] = []
    for row in _old_rows(out):
        score, earned = _number(row, "score"), _earned(row)
        if row.get("status") == "missing":
            earned = 0
        penalty = _number(row, "late_penalty") or 0
        if score is not None and (earned is None or abs(earned - penalty - score) > 0.011):
            edits.append({"student": row["student"], "challenge": row["challenge"], "score": score})
    return edits


def refuse_another_course(out: Path, record: Record, course: Course) -> None:
    """For a run that has no course file, though the old marks show that there was one."""
    for student in record.students.values():
        for name, mark in student.marks.items():
            known = [challenge for challenge in course.available if challenge.id == name]
            if mark.late_percent or not known or course.points_for(known[0]) != mark.max_score:
                raise UserError(
                    f"{out}: was graded with a course file, by a release that did not remember "
                    "it. Name it once with --course"
                )


def refuse_part_of_the_class(out: Path, record: Record, students: set[str]) -> None:
    if absent := sorted(record.students.keys() - students):
        raise UserError(
            f"{out}: was graded by a release that kept no copy of the work, so grade the whole "
            f"class into it once. These submissions lack {len(absent)} of its students, such as "
            f"{absent[0]}. If a student has left, say so with --drop"
        )


def adopt_old_files(out: Path, record: Record) -> str:
    """Any of them may have been edited, so each is copied before it may be replaced."""
    for path in (path for pattern in _OUTPUTS for path in out.glob(pattern) if path.is_file()):
        name = path.relative_to(out)
        (out / BACKUP / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, out / BACKUP / name)
        record.written[name.as_posix()] = [digest_of(path)]
    return (
        f"This folder was graded by an earlier release. Its tables and pages are kept in "
        f"{out / BACKUP}. Look in adjustments.csv for any score that you typed into grades.csv. "
        "It remembers a sheet from the first time that you name one."
    )


def _old_rows(out: Path) -> list[dict[str, str]]:
    if not (out / GRADES_FILE).is_file():
        return []
    rows = read_table(out / GRADES_FILE).rows
    names = [heading(cell).replace(" ", "_") for cell in rows[0].cells] if rows else []
    cells = [dict(zip(names, map(cell_value, row.cells), strict=False)) for row in rows[1:]]
    return [row for row in cells if row.get("student") and row.get("challenge")]


def _number(row: dict[str, str], column: str) -> float | None:
    value = number(row.get(column, ""))
    return None if value is None else float(value)


def _earned(row: dict[str, str]) -> float | None:
    levels = [points for level in LEVELS if (points := _number(row, level)) is not None]
    return round(sum(levels), 2) if levels else None
