"""Moodle: the names in a download, the offline grading worksheet, and feedback to return."""

import html
import re
from datetime import timedelta

from mrdojo.classroom.marks import MISSING, Grade, StudentMarks
from mrdojo.classroom.platforms.sheet import Entry, MarkedRow, Sheet, check_widths, listed
from mrdojo.classroom.students import Student
from mrdojo.classroom.tables import Row, Table, heading, number
from mrdojo.errors import UserError
from mrdojo.escaping import printable

# A download. Each student has a folder, or files that begin with that folder's name.

_NAME = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")


def student_named(entry: str) -> tuple[Student, str] | None:
    """Whose an entry of a download is, and its own name. None if it is not named by Moodle."""
    if not (match := _NAME.fullmatch(entry)):
        return None
    name, user = match["name"], match["user"]
    return Student(f"{name}_{user}", name, "moodle", user), match["file"] or entry


def feedback_name(name: str, participant: str) -> str:
    """Moodle splits a name at its underscores, and looks for its number in the parts."""
    name = re.sub(r"[_/\\:]", " ", printable(name))
    return f"{name}_{participant}_assignsubmission_file/feedback.html"


# The worksheet. Its headers are translated, but their order is fixed.

_PARTICIPANT = re.compile(r"(?P<word>[^\W\d_]\D*?)\s*(?P<id>\d+)")
_LAST_MODIFIED = re.compile(r"-|.*(\d{4}|\d:\d\d).*")
_IDS = ("id number", "email address", "username")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_LENGTH = rf"(\d{{1,4}})\s+({'|'.join(_SECONDS)})[a-z]*\s+"
_LATE = re.compile(rf"(?:{_LENGTH}){{1,5}}late", re.IGNORECASE)
# Moodle finds its columns by exactly these headings, and refuses a sheet without the first three.
_HEADINGS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
# These words show which part of a comment a later run may replace.
_COMMENT = "Automatic marks: {} See the feedback file."
_OWN_COMMENT = re.compile(_COMMENT.replace(".", r"\.").format(".*?"), re.DOTALL)


class MoodleSheet(Sheet):
    platform = "moodle"

    def student_in(self, entry: Entry) -> Student:
        return Student(f"{entry.name}_{entry.platform_id}", entry.name, "moodle", entry.platform_id)

    def why_not_excused(self, entry: Entry) -> str:
        return "excused; exclude this grade in Moodle"

    def is_for_the_assignment_of(self, other: Sheet) -> bool:
        """Moodle numbers its participants anew for each assignment."""
        ours = {entry.platform_id for entry in self.entries}
        return any(entry.platform_id in ours for entry in other.entries)

    def is_named(self, entry: Entry, name: str) -> bool:
        """Moodle numbers groups and participants separately, so equal ids can be a coincidence.

        It drops punctuation from a folder's name, and some sites add the login.
        """
        cells = dict(zip(map(heading, self.header.cells), entry.row.cells, strict=False))
        # Blind marking names a folder "Participant"; group work names it after the group.
        identifier = next(filter(None, map(_PARTICIPANT.fullmatch, entry.row.cells)))
        for known_as in filter(None, [identifier["word"], entry.name, cells.get("group")]):
            # Excel saves a letter that its encoding lacks as "?", so such a word tells nothing.
            legible = _words(" ".join(word for word in known_as.split() if "?" not in word))
            if legible <= _words(name) and (legible or "?" in known_as):
                return True
        return False

    def rows_to_upload(self, marked: list[MarkedRow]) -> list[list[str]]:
        """Moodle imports only the grade and the comments, so the other columns can stay."""
        spelling = {heading(title): title for title in _HEADINGS}
        header = [spelling.get(heading(title), title) for title in self.header.cells]
        lacks_the_date = "Identifier" in header and "Last modified (grade)" not in header
        rows = [header + ["Last modified (grade)"] * lacks_the_date]
        for row in marked:
            cells = [row.entry.row[column] for column in range(len(header))]
            cells[self.column_number] = row.grade
            if "Feedback comments" in header:
                column = header.index("Feedback comments")
                cells[column] = _with_comment(cells[column], row.marks)
            rows.append(cells + ["-"] * lacks_the_date)
        return rows


def _words(name: str) -> set[str]:
    return set(re.sub(r"[^\w\s]", "", name.replace("_", " ")).casefold().split())


def _with_comment(cell: str, marks: StudentMarks) -> str:
    """The marks and the instructor's notes, after whatever the instructor wrote in the cell."""
    parts = "; ".join(f"{grade.challenge} {_in_brief(grade)}" for grade in marks.grades)
    notes = dict.fromkeys(grade.adjustment.note for grade in marks.grades)
    line = " ".join(printable(" ".join([f"{parts}.", *notes])).split())
    ours = _COMMENT.format(html.escape(line, quote=False))  # Moodle takes it as HTML.
    text, found = _OWN_COMMENT.subn(lambda _: ours, cell, count=1)
    return text if found else f"{text} {ours}".strip()


def _in_brief(grade: Grade) -> str:
    if grade.score is None:
        return grade.status
    text = f"{grade.score:g} of {grade.max_score:g}"
    if grade.status == MISSING:
        return f"{text} (not handed in)"
    return f"{text} ({grade.penalty:g} off for lateness)" if grade.penalty else text


def read_worksheet(table: Table, wanted: str | None) -> MoodleSheet | None:
    """None if the table is not a Moodle worksheet. `wanted` is the column that the user named."""
    rows = [row for row in table.rows if sum(map(bool, row.cells)) > 1]
    english = next((row for row in rows if "identifier" in map(heading, row.cells)), None)
    if english:
        header, id_column = english, list(map(heading, english.cells)).index("identifier")
    elif rows:
        header = rows[0]
        id_column = next(column for column, title in enumerate(header.cells) if title)
    else:
        return None
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    students = [(row, m) for row in body if (m := _PARTICIPANT.fullmatch(row[id_column]))]
    if len({heading(match["word"]) for _, match in students}) != 1:
        return None
    body = [row for row, _ in students]
    headings = list(map(heading, header.cells))
    if _PARTICIPANT.fullmatch(header[id_column]) or len(headings) < 3:
        return None
    check_widths(header, body)

    column, maximum_column = _grade_columns(header, body, wanted)
    maximum = "" if maximum_column is None else body[0][maximum_column]
    other_ids = [
        c
        for c, title in enumerate(headings)
        if title in _IDS or (not english and id_column + 1 < c < column and _identifies(body, c))
    ]
    name_column = headings.index("full name") if "full name" in headings else id_column + 1
    entries = []
    for row, participant in students:
        cells = dict(zip(headings, row.cells, strict=False))
        locked = heading(cells.get("grade can be changed", "")) == "no"
        own_ids = [row[c] for c in other_ids if row[c]]
        entry = Entry(
            row,
            name=row[name_column],
            label=f"{row[name_column]} ({row[id_column]})",
            platform_id=participant["id"],
            other_ids={row[id_column], *own_ids},
            lasting_id=own_ids[-1] if own_ids else "",
            closed="locked in Moodle" if locked else "",
            status=cells.get("status", ""),
        )
        entries.append(entry)
    if english and heading(header[column]) != "grade":
        raise UserError('has no column "Grade", which Moodle needs. Download the worksheet again')
    return MoodleSheet(table, header, column, maximum, entries)


def late_by(status: str) -> timedelta | None:
    """From a status such as "Submitted for grading - 1 day 2 hours late". None if unclear."""
    if match := _LATE.search(status):
        parts = re.findall(_LENGTH, match[0], re.IGNORECASE)
        seconds = sum(int(count) * _SECONDS[unit.lower()] for count, unit in parts)
        # Moodle leaves out all but two units, so its "1 day" is anything from 24 to 25 hours.
        is_rounded_down = seconds >= _SECONDS["hour"]
        return timedelta(seconds=seconds + is_rounded_down)
    is_english = status.casefold().startswith(("submitted", "draft", "reopened"))
    return timedelta(0) if is_english or not re.search(r"\d", status) else None


def _grade_columns(header: Row, body: list[Row], wanted: str | None) -> tuple[int, int | None]:
    """The columns of the grade and of its maximum."""
    headings = list(map(heading, header.cells))
    columns = range(len(headings))
    if headings.count("grade") == 1:
        found = [headings.index("grade")]
    else:
        found = [c for c in columns[2:] if _looks_like_grades(body, c)]
    chosen = found
    if wanted is not None:
        chosen = [c for c in found or columns[1:] if headings[c] == heading(wanted)]
    if len(chosen) != 1:
        unclear = "has no one column of grades followed by the same maximum in every row"
        problem = f'has no grade column "{wanted}"' if wanted else unclear
        choices = listed(header, found or list(columns[1:]))
        raise UserError(f"{problem}. Name the grade column with --column:{choices}")
    column = chosen[0]
    # A scale's options come one to a line, where the maximum would be.
    if "scale" in headings or all("\n" in row[column + 1] for row in body):
        raise UserError("is graded on a scale. Set the assignment's grade type to Point in Moodle")
    if "maximum grade" in headings:
        maximum = headings.index("maximum grade")
    elif any(number(row[column + 1]) is not None for row in body):
        maximum = column + 1
    else:
        return column, None
    for row in body:
        if number(row[maximum]) is None or number(row[maximum]) != number(body[0][maximum]):
            raise UserError(
                f'row {row.number}: {header[maximum]} is "{row[maximum]}", but must be the same '
                "number in every row. Download the worksheet again"
            )
    return column, maximum


def _looks_like_grades(body: list[Row], column: int) -> bool:
    """Grade, the one maximum, perhaps a workflow state, yes or no, then a date or a dash."""
    maxima = {number(row[column + 1]) for row in body}
    return (
        len(maxima) == 1
        and None not in maxima
        and all(
            (row[column] in ("", "-") or number(row[column]) is not None)
            and number(row[column + 2]) is None
            and any(_LAST_MODIFIED.fullmatch(row[column + later]) for later in (3, 4))
            for row in body
        )
    )


def _identifies(body: list[Row], column: int) -> bool:
    """Whether a column is like logins or addresses: single words, no two the same."""
    values = [row[column] for row in body if row[column]]
    return len(set(values)) == len(values) and all(len(value.split()) == 1 for value in values)
