"""Feedback in the forms that Canvas and Moodle take back."""

import io
import re
import zipfile
from pathlib import Path

from mrdojo.classroom.grades import MISSING, ClassResults, Grade, StudentMarks
from mrdojo.classroom.intake import Student
from mrdojo.classroom.sheets import Sheet
from mrdojo.escaping import printable
from mrdojo.saving import save

FILE_NAME = "upload-feedback.zip"


def write_feedback_zip(
    results: ClassResults, sheet: Sheet | None, pages: dict[str, Path], folder: Path
) -> None:
    """`pages` has each student's page. A class that came by neither platform gets no zip."""
    names = {marks.student.id: _name_in_zip(marks.student, sheet) for marks in results.students}
    if not any(names.values()):
        return
    archive = io.BytesIO()
    taken: list[str] = list(names.values())
    left_out = [student for student, name in names.items() if not name or taken.count(name) > 1]
    with zipfile.ZipFile(archive, "w") as zipped:
        for student, name in names.items():
            if student not in left_out:
                member = zipfile.ZipInfo(name)  # It has a fixed date, so a rerun gives equal bytes.
                member.external_attr = 0o100644 << 16
                zipped.writestr(member, pages[student].read_bytes(), zipfile.ZIP_DEFLATED)
    save(folder / FILE_NAME, archive.getvalue())
    if left_out:
        results.notes.append(
            f"{FILE_NAME} has no page for students whom the platform could not match to an upload. "
            f"Send them theirs from feedback/: {', '.join(left_out)}."
        )


def _name_in_zip(student: Student, sheet: Sheet | None) -> str:
    """Both platforms split a name at its underscores, and look for their numbers in the parts."""
    if student.platform == "canvas" and student.upload_id:
        if not student.platform_id:  # An anonymous download.
            return f"{student.id}_{student.upload_id}_feedback.html"
        letters = re.sub(r"[\W\d_]", "", student.name) or "student"
        return f"{letters}_{student.platform_id}_{student.upload_id}_feedback.html"
    name, participant = student.name, student.platform_id
    if student.platform != "moodle":
        entry = sheet.entry_of(student) if sheet and sheet.platform == "moodle" else None
        if not entry:
            return ""
        name, participant = entry.name, entry.platform_id
    name = re.sub(r"[_/\\:]", " ", printable(name))
    return f"{name}_{participant}_assignsubmission_file/feedback.html"


def comment(marks: StudentMarks) -> str:
    """The marks and the instructor's notes, in a line for Moodle's feedback comments."""
    parts = "; ".join(f"{grade.challenge} {_in_brief(grade)}" for grade in marks.grades)
    notes = dict.fromkeys(grade.note for grade in marks.grades if grade.note)
    return " ".join(printable(" ".join([f"{parts}.", *notes])).split())


def _in_brief(grade: Grade) -> str:
    if grade.score is None:
        return grade.status
    text = f"{grade.score:g} of {grade.max_score:g}"
    if grade.status == MISSING:
        return f"{text} (not handed in)"
    return f"{text} ({grade.penalty:g} off for lateness)" if grade.penalty else text
