"""Moodle's offline grading worksheet. Its headers are translated, but their order is fixed."""

import re
from datetime import timedelta

from mrdojo.classroom.sheets.gradebook import Entry, Gradebook, check_widths, listed
from mrdojo.classroom.sheets.table import Row, heading, number
from mrdojo.errors import UserError

_PARTICIPANT = re.compile(r"(?P<word>[^\W\d_]\D*?)\s*(?P<id>\d+)")
_LAST_MODIFIED = re.compile(r"-|.*(\d{4}|\d:\d\d).*")
_IDS = ("id number", "email address", "username")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_LENGTH = rf"(\d{{1,4}})\s+({'|'.join(_SECONDS)})[a-z]*\s+"
_LATE = re.compile(rf"(?:{_LENGTH}){{1,5}}late", re.IGNORECASE)


def moodle_gradebook(rows: list[Row], wanted: str | None) -> Gradebook | None:
    """None if the rows are not a Moodle worksheet."""
    rows = [row for row in rows if sum(map(bool, row.cells)) > 1]
    english = next((row for row in rows if "identifier" in map(heading, row.cells)), None)
    if english:
        header, id_column = english, list(map(heading, english.cells)).index("identifier")
    elif rows:
        header = rows[0]
        id_column = next(column for column, title in enumerate(header.cells) if title)
    else:
        return None
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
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
            # Blind marking names a folder "Participant"; group work names it after the group.
            names=[participant["word"], row[name_column], cells.get("group", "")],
            closed="locked in Moodle" if locked else "",
            status=cells.get("status", ""),
            lasting_id=own_ids[-1] if own_ids else "",
        )
        entries.append(entry)
    comments = headings.index("feedback comments") if "feedback comments" in headings else None
    return Gradebook("moodle", header, column, number(maximum), maximum, entries, comments)


def late_by(status: str) -> timedelta | None:
    """From a status such as "Submitted for grading - 1 day 2 hours late". None if unclear."""
    if match := _LATE.search(status):
        parts = re.findall(_LENGTH, match[0], re.IGNORECASE)
        return timedelta(seconds=sum(int(count) * _SECONDS[unit.lower()] for count, unit in parts))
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
                f'line {row.line}: {header[maximum]} is "{row[maximum]}", but must be the same '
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
