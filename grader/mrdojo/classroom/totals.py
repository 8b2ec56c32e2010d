"""A term's totals: one row for each student, and one column for each results folder."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mrdojo import shell
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.adjustments import FILE_NAME as ADJUSTMENTS
from mrdojo.classroom.folder.publishing import refuse_to_lose_edits
from mrdojo.classroom.folder.record import PastStudent, Record
from mrdojo.classroom.folder.upgrading import record_of
from mrdojo.classroom.grades import EXCUSED
from mrdojo.classroom.tables import Cell, csv_file
from mrdojo.errors import UserError

# A student's id and marks in each assignment that has them, by the assignment's title.
_Person = dict[str, tuple[str, PastStudent]]


def totals_csv(folders: Sequence[Path]) -> bytes:
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise UserError("a results folder is named twice, and would count twice")
    records = {str(folder): _finished_record(folder) for folder in folders}
    rows = [_row(person, records) for person in _people(records)]
    header = ["student", "name", *records, "total", "max_total", "percent", "detail"]
    return csv_file(header, sorted(rows, key=lambda row: str(row[0])))


def _finished_record(folder: Path) -> Record:
    record = record_of(folder)
    if not record.students:
        raise UserError(f"{folder}: holds no marks. Name the --out folders of `mrdojo grade`")
    refuse_to_lose_edits(folder, record)
    if record.deliveries and record.applied != digest_of(folder / ADJUSTMENTS):
        raise UserError(
            f"{folder}: its marks are older than its {ADJUSTMENTS} or its work. First run: "
            + shell.command("mrdojo", "grade", "--out", folder)
        )
    return record


def _people(records: dict[str, Record]) -> list[_Person]:
    """Joins the assignments. Moodle numbers its students anew in each, so its ids will not do."""
    everyone = [student for record in records.values() for student in record.students.values()]
    from_moodle = [student for student in everyone if student.platform == "moodle"]
    by_name = not all(student.lasting_id for student in from_moodle)

    def key(id: str, student: PastStudent) -> str:
        if student.platform == "moodle" and by_name:
            return student.name
        return student.lasting_id or id

    people: dict[str, _Person] = defaultdict(dict)
    key_by_id: dict[str, str] = {}  # For a folder that was graded without a sheet.
    for title, record in records.items():
        for id, student in record.students.items():
            person = people[key_by_id.setdefault(id, key(id, student))]
            if title in person:
                raise UserError(
                    f"{title}: {person[title][0]} and {id} cannot be told apart in other "
                    "assignments. If they are two people, grade each assignment with its --sheet; "
                    "if they are one, --drop one of the ids"
                )
            person[title] = id, student
    return list(people.values())


def _row(person: _Person, records: dict[str, Record]) -> list[Cell]:
    cells: list[Cell] = []
    details = []
    total = maximum = 0.0
    for title, record in records.items():
        if title not in person:
            # Any student's marks show the assignment's points, excused or not.
            marks = next(iter(record.students.values())).marks.values()
            maximum += sum(mark.max_score for mark in marks)
            cells.append(0)
            details.append(f"nothing handed in for {title}")
            continue
        counted = [mark for mark in person[title][1].marks.values() if mark.status != EXCUSED]
        scores = [mark.score for mark in counted if mark.score is not None]
        maximum += sum(mark.max_score for mark in counted)
        total += sum(scores)
        if not counted:
            cells.append(EXCUSED)
        elif len(scores) < len(counted):
            cells.append(None)
            details.append(f"a mark in {title} is held")
        else:
            cells.append(round(sum(scores), 2))
    id, student = next(iter(person.values()))
    if None in cells or not maximum:
        return [id, student.name, *cells, None, maximum, None, "; ".join(details)]
    percent = round(100 * total / maximum, 2)
    return [id, student.name, *cells, round(total, 2), maximum, percent, "; ".join(details)]
