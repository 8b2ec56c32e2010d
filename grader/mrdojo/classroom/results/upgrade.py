"""Opens a results folder, whichever release wrote it.

Format 1 has marks in grades.csv and remembers nothing else. Format 2 has a record, in which the
work is filed by the download that brought it.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from mrdojo.catalog.course import Course
from mrdojo.checks.results import LEVELS
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.results.record import (
    FILE_NAME,
    FORMAT,
    PastMark,
    PastMarks,
    Record,
    record_from,
)
from mrdojo.classroom.tables import Cell, cell_value, heading, number, read_table
from mrdojo.errors import UserError

BACKUP = "before-upgrade"
_OUTPUTS = ("grades.csv", "report.html", "upload-*", "feedback/*.html")


def open_record(out: Path) -> Record:
    """The folder's record. A new folder has an empty one."""
    path = out / FILE_NAME
    if not path.exists():
        return _from_format_1(out)
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] <= FORMAT:
            return record_from(_from_format_2(fields) if fields["format"] == 2 else fields, out)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(
            f"{path}: damaged. Restore it, or delete it and grade all of the submissions again"
        ) from None
    raise UserError(f"{path}: written by a newer mrdojo; upgrade to use these results")


# Format 2

_KIND_OF_DOUBT = {"less-than-full": "job", "zero": "code", "no-job": "document"}


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    students: dict[str, dict[str, Any]] = {}
    arrivals = []
    strays = {}
    for delivery in old.get("deliveries", []):
        source = delivery["place"]["absolute"]
        strays[source] = [_unused(file) for file in delivery["unmatched"]]
        for id, parcel in delivery["parcels"].items():
            student = parcel["student"]
            if id not in students or student["platform"] != "folder":
                last_upload = int(student.get("upload_id") or 0)
                students[id] = student | {"last_upload": last_upload, "submissions": []}
            for challenge, piece in parcel["pieces"].items():
                submission = _submission(challenge, piece, parcel) | {"source": source}
                arrivals.append((piece["arrived"], id, submission))
    for _, id, submission in sorted(arrivals, key=lambda arrival: arrival[0]):
        students[id]["submissions"].append(submission)
    return old | {
        "format": FORMAT,
        "own_tests": None,
        "students": list(students.values()),
        "strays": strays,
        "dropped": old.get("former_students", []),
        "last_marks": old.get("students", {}),
    }


def _submission(challenge: str, piece: dict[str, Any], parcel: dict[str, Any]) -> dict[str, Any]:
    student, job = parcel["student"], piece["job"]
    submission = {
        "challenge": challenge,
        "chosen_file": piece["chosen_file"],
        "platform": student["platform"],
    }
    if not job:
        when = {"marked_late": student["late"], "handed_in": student["submitted_at"]}
        return submission | when | {"problem": piece["problem"]}
    unused = [_unused(file, job["doubts"]) for file in parcel["unmatched"]]
    for doubt in job["doubts"]:
        if not any(doubt["reason"] == f"{file['origin']} {file['reason']}" for file in unused):
            origin, _, reason = doubt["reason"].partition(" ")
            unused.append(_unused({"path": origin, "reason": reason}, [doubt]))
    after_the_user = job["origin"].partition(f"_{student['platform_id']}_")[2].partition("_")[0]
    is_numbered = student["platform"] == "canvas" and after_the_user.isdigit()
    return submission | {
        "job": job["job"],
        "origin": job["origin"],
        "unused": unused,
        "handed_in": job["submitted_at"],
        "assignment": job["assignment"],
        "marked_late": job["late"],
        "upload_number": int(after_the_user) if is_numbered else 0,
    }


def _unused(file: dict[str, str], doubts: list[dict[str, str]] | None = None) -> dict[str, str]:
    holds = {doubt["reason"]: doubt["holds"] for doubt in doubts or []}
    kind = _KIND_OF_DOUBT.get(holds.get(f"{file['path']} {file['reason']}", ""), "text")
    return {"origin": file["path"], "reason": file["reason"], "kind": kind}


# Format 1


def _from_format_1(out: Path) -> Record:
    record = Record()
    for row in _old_rows(out):
        student = record.last_marks.setdefault(row["student"], PastMarks(row.get("name", "")))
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


def is_of_format_1(record: Record) -> bool:
    return bool(record.last_marks) and not record.students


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
    for student in record.last_marks.values():
        for name, mark in student.marks.items():
            known = [challenge for challenge in course.available if challenge.id == name]
            if mark.late_percent or not known or course.points_for(known[0]) != mark.max_score:
                raise UserError(
                    f"{out}: was graded with a course file, by a release that did not remember "
                    "it. Name it once with --course"
                )


def refuse_part_of_the_class(out: Path, record: Record, students: set[str]) -> None:
    if absent := sorted(record.last_marks.keys() - students):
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
    if not (out / "grades.csv").is_file():
        return []
    rows = read_table(out / "grades.csv").rows
    names = [heading(cell).replace(" ", "_") for cell in rows[0].cells] if rows else []
    cells = [dict(zip(names, map(cell_value, row.cells), strict=False)) for row in rows[1:]]
    return [row for row in cells if row.get("student") and row.get("challenge")]


def _number(row: dict[str, str], column: str) -> float | None:
    value = number(row.get(column, ""))
    return None if value is None else float(value)


def _earned(row: dict[str, str]) -> float | None:
    levels = [points for level in LEVELS if (points := _number(row, level)) is not None]
    return round(sum(levels), 2) if levels else None
