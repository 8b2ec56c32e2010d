"""Canvas's gradebook export. Its headers are English in every language."""

import re
from itertools import takewhile

from mrdojo.classroom.sheets.gradebook import Entry, Gradebook, check_widths, listed
from mrdojo.classroom.sheets.table import Row, heading, number
from mrdojo.errors import UserError

_NAMES = ("student", "lastname", "firstname")
_IDS = ("id", "sis user id", "sis login id", "email", "e-mail", "email address")
_ABOUT_STUDENT = (*_NAMES, *_IDS, "integration id", "root account", "section")
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_TOTAL = re.compile(r"(current|final|override) (score|points|grade)( \(.*\))?$")
_CLOSED = {"EX": "excused", "N/A": "not assigned, or hidden by anonymous grading"}


def canvas_gradebook(rows: list[Row], wanted: str | None) -> Gradebook | None:
    """None if the rows are not a Canvas export."""
    header = next((row for row in rows if _is_header(row)), None)
    if header is None:
        return None
    headings = list(map(heading, header.cells))
    body = [row for row in rows if row.line > header.line and not _is_header(row)]
    check_widths(header, body)
    id_column = headings.index("id")
    points = _points_row(body, id_column)
    column = _grade_column(header, points, wanted)
    if points[column] and number(points[column]) is None:
        raise UserError(f'line {points.line}: Points Possible is "{points[column]}", not a number')
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", points[column]):
        raise UserError(
            f"line {points.line}: Points Possible is {points[column]}, which can be read in two "
            "ways. Write it with two decimals, as Canvas does"
        )
    entries = []
    for row in body:
        name = ", ".join(row[i] for i, title in enumerate(headings) if title in _NAMES and row[i])
        # A data frame saves the ID 101 as 101.0, because the rows above the students have none.
        user = re.sub(r"[.,]0+$", "", row[id_column])
        ids = {row[i] for i, title in enumerate(headings) if title in _IDS} | {user}
        if any(ids) and row is not points:
            entry = Entry(
                row,
                name,
                label=f"{name} ({user})",
                platform_id=user,
                other_ids=ids - {""},
                names=[],
                closed=_CLOSED.get(row[column].upper(), ""),
                lasting_id=user,
            )
            entries.append(entry)
    return Gradebook("canvas", header, column, number(points[column]), points[column], entries)


def _is_header(row: Row) -> bool:
    headings = set(map(heading, row.cells))
    return "id" in headings and not headings.isdisjoint(_NAMES)


def _points_row(body: list[Row], id_column: int) -> Row:
    """The row of Points Possible: by its label, or else as numbers above the first student."""
    labelled = [row for row in body if "points possible" in map(heading, row.cells)]
    above_students = takewhile(lambda row: not row[id_column], body)
    numeric = [row for row in above_students if any(number(cell) for cell in row.cells)]
    return next(iter(labelled + numeric), Row(0, 0, [], []))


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
