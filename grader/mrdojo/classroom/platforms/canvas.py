"""Canvas: the names of the files in a download, the gradebook's CSV, and feedback to return."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from statistics import median

from mrdojo.classroom.platforms.sheet import Entry, MarkedRow, Sheet, check_widths, listed
from mrdojo.classroom.students import Student
from mrdojo.classroom.submissions.names import archive_ending, without_archive_ending
from mrdojo.classroom.tables import Row, Table, heading, number
from mrdojo.errors import UserError

# A download. Each file is named `name[_LATE]_USER_UPLOAD_file`.

_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_USER = r"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})" + _FILE)
_NAMED = re.compile(r"(?P<name>[^.]*?)" + _USER + _FILE)
_NUMBERED = re.compile(r"(?P<name>[^.]*?_\d+)" + _USER + _FILE)


@dataclass(frozen=True)
class CanvasName:
    name: str
    user: str
    number: int  # Canvas's number for the file, or 0 for a text or a link.
    file: str
    late: bool
    anonymous: bool

    @property
    def student(self) -> Student:
        id = f"{self.name}_{self.user}"
        # An anonymous id may be all digits, and must never be taken for a user's.
        if self.anonymous:
            return Student(id, id, "canvas")
        return Student(id, self.name or id, "canvas", self.user)


def readings(file_name: str) -> list[CanvasName]:
    """The ways to read a file's name. `team_7_101_9001_job.py` has two: is the user 7, or 101?"""
    found: list[CanvasName] = []
    for pattern in [_ANONYMOUS] if _ANONYMOUS.fullmatch(file_name) else [_NAMED, _NUMBERED]:
        if match := pattern.fullmatch(file_name):
            reading = CanvasName(
                name=match["name"],
                user=match["user"],
                number=int(match["upload"] or 0),
                file=match["file"] or file_name,
                late=bool(match["late"]),
                anonymous=pattern is _ANONYMOUS,
            )
            # Canvas removes `_7_` from the middle of a name, so only its end can be a number.
            if not found or reading.name == f"{found[0].name}_{found[0].user}":
                found.append(reading)
    return found


def canvas_names(file_names: list[str]) -> dict[str, CanvasName]:
    """The names that are Canvas's, and those of the folders that its archives would unpack to."""
    possible = {name: found for name in file_names if (found := readings(name))}
    plain_uploads = [f[0].number for f in possible.values() if len(f) == 1 and f[0].number]
    usual_upload = median(plain_uploads) if plain_uploads else None
    names = {name: _likeliest(found, usual_upload) for name, found in possible.items()}

    # Canvas numbers each upload. A repeat means that hw_1_2024_a.zip only looks like its work.
    archives = [name for name in names if archive_ending(name)]
    uses = Counter((names[name].user, names[name].number) for name in archives)
    for name in archives:
        if uses[names[name].user, names[name].number] > 1:
            del names[name]
        else:
            names.setdefault(without_archive_ending(name), names[name])
    return names


def _likeliest(found: list[CanvasName], usual_upload: float | None) -> CanvasName:
    if len(found) == 1:
        return found[0]
    plain, numbered = found
    if usual_upload and numbered.number:
        # Files that were handed in for one assignment get numbers that lie close together.
        return min(found, key=lambda reading: abs(reading.number - usual_upload))
    number = int(plain.user)
    is_group_or_year = number < 100 or 2000 <= number < 2100
    is_in_order = not numbered.number or number < int(numbered.user) < numbered.number
    return numbered if is_group_or_year and is_in_order else plain


def feedback_name(student: Student) -> str:
    """Canvas splits a name at its underscores, and looks for its two numbers in the parts."""
    if not student.last_upload:
        return ""
    if not student.platform_id:  # An anonymous download.
        return f"{student.id}_{student.last_upload}_feedback.html"
    letters = re.sub(r"[\W\d_]", "", student.name) or "student"
    return f"{letters}_{student.platform_id}_{student.last_upload}_feedback.html"


# The gradebook. Its headers are English in every language.

_NAMES = ("student", "lastname", "firstname")
_IDS = ("id", "sis user id", "sis login id", "email", "e-mail", "email address")
_ABOUT_STUDENT = (*_NAMES, *_IDS, "integration id", "root account", "section")
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_TOTAL = re.compile(r"(current|final|override) (score|points|grade)( \(.*\))?$")
_CLOSED = {"EX": "excused", "N/A": "not assigned, or hidden by anonymous grading"}


class CanvasSheet(Sheet):
    platform = "canvas"

    def student_in(self, entry: Entry) -> Student:
        return Student(entry.platform_id, entry.name, "canvas", entry.platform_id)

    def why_not_excused(self, entry: Entry) -> str:
        return entry.closed

    def is_for_the_assignment_of(self, other: Sheet) -> bool:
        return _spellings(self.column)[-1] == _spellings(other.column)[-1]  # Its number, if any.

    @property
    def separator(self) -> str:
        return ";" if self.table.separator == ";" else ","

    def rows_to_upload(self, marked: list[MarkedRow]) -> list[list[str]]:
        """Canvas wants these id columns in this order, and imports every column after them."""
        headings = list(map(heading, self.header.cells))
        optional = []
        if "sis user id" in headings:
            optional = ["SIS User ID", "SIS Login ID"]
            optional += [c for c in ("Integration ID", "Root Account") if heading(c) in headings]
        elif "sis login id" in headings:
            optional = ["SIS Login ID"]
        copied = [*optional, "Section"]
        rows = [["Student", "ID", *copied, self.column]]
        if self.maximum_as_written:
            rows.append(["    Points Possible", "", *[""] * len(copied), self.maximum_as_written])
        for row in marked:
            cells = dict(zip(headings, row.entry.row.cells, strict=False))
            ids = [cells.get(heading(title), "") for title in copied]
            rows.append([row.entry.name, row.entry.platform_id, *ids, row.grade])
        return rows


def read_gradebook(table: Table, wanted: str | None) -> CanvasSheet | None:
    """None if the table is not a Canvas export. `wanted` is the column that the user named."""
    header = next((row for row in table.rows if _is_header(row)), None)
    if header is None:
        return None
    headings = list(map(heading, header.cells))
    body = [row for row in table.rows if row.number > header.number and not _is_header(row)]
    check_widths(header, body)
    id_column = headings.index("id")
    points = _points_row(body, id_column)
    column = _grade_column(header, points, wanted)
    if points[column] and number(points[column]) is None:
        raise UserError(f'row {points.number}: Points Possible is "{points[column]}", not a number')
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", points[column]):
        raise UserError(
            f"row {points.number}: Points Possible is {points[column]}, which can be read in two "
            "ways. Write it with two decimals, as Canvas does"
        )
    entries = []
    for row in body:
        name = ", ".join(row[i] for i, title in enumerate(headings) if title in _NAMES and row[i])
        # A data frame saves the ID 101 as 101.0, because the rows above the students have none.
        user = re.sub(r"[.,]0+$", "", row[id_column])
        if re.fullmatch(r"[\d.,]+E\+?\d+", user, re.IGNORECASE):
            raise UserError(
                f"row {row.number}: a spreadsheet has rounded the ID to {user}. Export the "
                "gradebook again, and name that file as it is"
            )
        ids = ({row[i] for i, title in enumerate(headings) if title in _IDS} | {user}) - {""}
        if ids and row is not points:
            closed = _CLOSED.get(row[column].upper(), "")
            entries.append(Entry(row, name, f"{name} ({user})", user, ids, user, closed))
    return CanvasSheet(table, header, column, points[column], entries)


def _is_header(row: Row) -> bool:
    headings = set(map(heading, row.cells))
    return "id" in headings and not headings.isdisjoint(_NAMES)


def _points_row(body: list[Row], id_column: int) -> Row:
    """The row of Points Possible: by its label, or else as numbers above the first student."""
    labelled = [row for row in body if "points possible" in map(heading, row.cells)]
    above_students = takewhile(lambda row: not row[id_column], body)
    numeric = [row for row in above_students if any(number(cell) for cell in row.cells)]
    return next(iter(labelled + numeric), Row(0, []))


def _grade_column(header: Row, points: Row, wanted: str | None) -> int:
    # "(read only)" is translated, so it is known by being text where the points would be.
    writable = [
        column
        for column, title in enumerate(map(heading, header.cells))
        if title
        and title not in _ABOUT_STUDENT
        and (
            number(points[column]) is not None
            or (not _TOTAL.search(title) and (_ASSIGNMENT.fullmatch(title) or not points[column]))
        )
    ]
    assignments = [c for c in writable if _ASSIGNMENT.fullmatch(header[c]) or points[c]]
    if wanted is None:
        chosen = assignments
    else:
        chosen = [c for c in writable if header[c] == wanted.strip()] or [
            c for c in writable if heading(wanted) in _spellings(header[c])
        ]
    if len(chosen) == 1:
        return chosen[0]
    if chosen:
        problem = f'several columns are called "{wanted}"' if wanted else "has several assignments"
        raise UserError(f"{problem}. Name one with --column:{listed(header, chosen)}")
    if not assignments:
        raise UserError(
            "has no assignment column to fill. Publish the assignment in Canvas, "
            "then export the gradebook again"
        )
    raise UserError(
        f'has no column "{wanted}" that takes grades. '
        f"Name one of these with --column:{listed(header, assignments)}"
    )


def _spellings(title: str) -> list[str]:
    parts = _ASSIGNMENT.fullmatch(title)
    return [heading(title), *((heading(parts["title"]), parts["id"]) if parts else ())]
