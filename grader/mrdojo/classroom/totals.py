"""A term's totals: one row for each student, and one column for each results folder."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mrdojo import shell
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.adjustments import EXCUSED
from mrdojo.classroom.adjustments import FILE_NAME as ADJUSTMENTS
from mrdojo.classroom.marks import OVERRIDDEN
from mrdojo.classroom.platforms.nbgrader.database import ManualGrades, MarkedByHand
from mrdojo.classroom.results.outputs import refuse_to_lose_edits
from mrdojo.classroom.results.record import PastMark, PastMarks, Record
from mrdojo.classroom.results.upgrade import open_record
from mrdojo.classroom.tables import Cell, csv_file
from mrdojo.errors import UserError

# A student's id and marks in each assignment that has them, by the assignment's title.
_Person = dict[str, tuple[str, PastMarks]]


def totals_csv(folders: Sequence[Path]) -> bytes:
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise UserError("a results folder is named twice, and would count twice")
    records = {str(folder): _finished_record(folder) for folder in folders}
    rows = [_row(person, records) for person in _people(records)]
    header = ["student", "name", *records, "total", "max_total", "percent", "detail"]
    return csv_file(header, sorted(rows, key=lambda row: str(row[0])))


def _finished_record(folder: Path) -> Record:
    record = open_record(folder)
    if not record.last_marks:
        raise UserError(f"{folder}: holds no marks. Name the --out folders of `mrdojo grade`")
    refuse_to_lose_edits(folder, record)
    if record.students and record.applied != digest_of(folder / ADJUSTMENTS):
        raise UserError(
            f"{folder}: its marks are older than its {ADJUSTMENTS} or its work. First run: "
            + shell.command("mrdojo", "grade", "--out", folder)
        )
    if record.due_dates:
        manual = ManualGrades(record.due_dates.path(folder))
        for id, student in record.last_marks.items():
            for challenge, mark in student.marks.items():
                _add_manual_grades(mark, manual, challenge, id)
    return record


def _add_manual_grades(mark: PastMark, manual: ManualGrades, challenge: str, student: str) -> None:
    """What was marked by hand in nbgrader's gradebook counts too, and so does its lateness."""
    by_hand = manual.of(challenge, student)
    if by_hand == MarkedByHand() and not manual.maximum(challenge):
        return
    is_overridden = mark.status == OVERRIDDEN and mark.score is not None
    earned = (mark.score or 0) - mark.bonus if is_overridden else mark.earned
    if by_hand.share_of_tests is not None:  # The test cells have the bonus in them.
        earned = by_hand.share_of_tests * mark.max_score - mark.bonus
    mark.max_score += manual.maximum(challenge)
    if earned is None or by_hand.is_waiting:
        mark.score = None
        return
    earned += by_hand.points
    # A course with no late rule may have left the penalty to nbgrader.
    is_late = mark.late_percent and not is_overridden
    penalty = earned * mark.late_percent / 100 if is_late else by_hand.own_penalty
    mark.score = round(max(0, earned - penalty + mark.bonus), 2)


def _people(records: dict[str, Record]) -> list[_Person]:
    """Joins the assignments. Moodle numbers its students anew in each, so its ids will not do."""
    everyone = [student for record in records.values() for student in record.last_marks.values()]
    from_moodle = [student for student in everyone if student.platform == "moodle"]
    by_name = not all(student.lasting_id for student in from_moodle)

    def key(id: str, student: PastMarks) -> str:
        if student.platform == "moodle" and by_name:
            return student.name
        return student.lasting_id or id

    people: dict[str, _Person] = defaultdict(dict)
    key_by_id: dict[str, str] = {}  # For a folder that was graded without a sheet.
    for title, record in records.items():
        for id, student in record.last_marks.items():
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
            marks = next(iter(record.last_marks.values())).marks.values()
            maximum += sum(mark.max_score for mark in marks)
            cells.append(0)
            details.append(f"nothing handed in for {title}")
            continue
        counted = [mark for mark in person[title][1].marks.values() if mark.status != EXCUSED]
        scores = [mark.score for mark in counted if mark.score is not None]
        maximum += sum(mark.max_score for mark in counted)
        points = max(0, sum(scores))
        total += points
        if not counted:
            cells.append(EXCUSED)
        elif len(scores) < len(counted):
            cells.append(None)
            details.append(f"a mark in {title} is held")
        else:
            cells.append(round(points, 2))
    id, student = next(iter(person.values()))
    if None in cells or not maximum:
        return [id, student.name, *cells, None, maximum, None, "; ".join(details)]
    percent = round(100 * total / maximum, 2)
    return [id, student.name, *cells, round(total, 2), maximum, percent, "; ".join(details)]
