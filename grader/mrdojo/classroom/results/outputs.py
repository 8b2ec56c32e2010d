"""Writes a graded class's tables and pages, but never over anything that a person wrote.

The same marks always give the same files.
"""

import io
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mrdojo.checks.results import LEVELS
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.adjustments import FILE_NAME as ADJUSTMENTS
from mrdojo.classroom.marks import ClassMarks, Grade
from mrdojo.classroom.pages import feedback
from mrdojo.classroom.pages.class_report import class_report
from mrdojo.classroom.platforms import canvas, moodle
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.results.record import Record, save_record
from mrdojo.classroom.similarity.pairs import Pair
from mrdojo.classroom.students import Student
from mrdojo.classroom.tables import Cell, csv_file
from mrdojo.errors import UserError
from mrdojo.saving import remove, save, save_all

FEEDBACK_ZIP = "upload-feedback.zip"
_GRADE_COLUMNS = (
    *("student", "challenge", "score", "max_score", "status", "name", *LEVELS),
    *("late", "late_penalty", "diagnosis", "same_as", "detail", "days_late", "file", "note"),
    *("bonus", "work_of"),
)


def write_drafts(
    marks: ClassMarks, pairs: Sequence[Pair], sheet: Sheet | None, sheet_name: str, drafts: Path
) -> None:
    """The report comes last, since it shows the notes that the uploads give rise to."""
    rows = [_grade_row(grade) for grade in marks.all_grades]
    cells = [[row.get(column) for column in _GRADE_COLUMNS] for row in rows]
    save(drafts / "grades.csv", csv_file(_GRADE_COLUMNS, cells))
    alike = [(p.challenge, p.student.name, p.other.name, round(p.similarity, 2)) for p in pairs]
    save(drafts / "similar.csv", csv_file(("challenge", "student", "other", "similarity"), alike))
    if sheet:
        content, notes = sheet.upload(marks.students)
        save(drafts / f"upload-{sheet_name}", content)
        marks.notes += notes
    pages = feedback.write_feedback(marks, drafts)
    _write_feedback_zip(marks, sheet, pages, drafts)
    save(drafts / "report.html", class_report(marks, pairs).encode())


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
        "detail": grade.why_held,
        "days_late": grade.lateness.days or None,
        "file": grade.submission.origin if grade.submission else "",
        "note": grade.adjustment.note,
        "bonus": grade.adjustment.bonus or None,
        "work_of": grade.partner.id if grade.partner else "",
    }


def _write_feedback_zip(
    marks: ClassMarks, sheet: Sheet | None, pages: dict[str, Path], drafts: Path
) -> None:
    """`pages` has each student's page. A class that came by neither platform gets no zip."""
    names = {each.student.id: _name_in_zip(each.student, sheet) for each in marks.students}
    if not any(names.values()):
        return
    uses = Counter(names.values())
    left_out = [student for student, name in names.items() if not name or uses[name] > 1]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for student, name in names.items():
            if student not in left_out:
                member = zipfile.ZipInfo(name)  # It has a fixed date, so a rerun gives equal bytes.
                member.external_attr = 0o100644 << 16
                zipped.writestr(member, pages[student].read_bytes(), zipfile.ZIP_DEFLATED)
    save(drafts / FEEDBACK_ZIP, archive.getvalue())
    if left_out:
        marks.notes.append(
            f"{FEEDBACK_ZIP} has no page for students whom the platform could not match to an "
            f"upload. Send them theirs from feedback/: {', '.join(left_out)}."
        )


def _name_in_zip(student: Student, sheet: Sheet | None) -> str:
    if student.platform == "canvas":
        return canvas.feedback_name(student)
    if student.platform == "moodle":
        return moodle.feedback_name(student.name, student.platform_id or "")
    entry = sheet.entry_of(student) if sheet and sheet.platform == "moodle" else None
    return moodle.feedback_name(entry.name, entry.platform_id) if entry else ""


def refuse_to_lose_edits(out: Path, record: Record, new_names: tuple[str, ...] = ()) -> None:
    edited = []
    for name in sorted({*record.written, *new_names}):
        path = out / name
        digest = digest_of(path)
        if path.exists() and not digest:
            raise UserError(f"{path}: cannot be read. If it is open in Excel, close it")
        if digest and digest not in record.written.get(name, []):
            edited.append(str(path))
    if edited:
        raise UserError(
            f"{', '.join(edited)}: changed by hand or by another program, and grading would write "
            f"over that. Put any scores and notes into {out / ADJUSTMENTS}, where they last. Then "
            "rename or delete the changed file, and run this again"
        )


def publish(drafts: Path, out: Path, record: Record) -> None:
    """Make the results folder hold the drafts, and no file of an earlier run."""
    paths = sorted(path for path in drafts.rglob("*") if path.is_file())
    digests = {path.relative_to(drafts).as_posix(): digest_of(path) for path in paths}
    changed = [name for name, digest in digests.items() if digest_of(out / name) != digest]
    refuse_to_lose_edits(out, record, tuple(changed))
    # If the run stops part-way, the next one must know both versions of a file for its own.
    for name in changed:
        record.written.setdefault(name, []).append(digests[name])
    save_record(out, record)
    # The tables go first: if one of them is open in Excel, it is best to stop before the pages.
    changed.sort(key=lambda name: not name.endswith(".csv"))
    for name in record.written.keys() - digests.keys():
        remove(out / name)
    save_all({out / name: (drafts / name).read_bytes() for name in changed})
    record.written = {name: [digest] for name, digest in digests.items()}
