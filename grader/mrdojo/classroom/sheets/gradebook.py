"""What both platforms' sheets come down to: students' rows, and one column to fill."""

from dataclasses import dataclass
from decimal import Decimal

from mrdojo.classroom.sheets.table import Row
from mrdojo.errors import UserError


@dataclass(frozen=True)
class Entry:
    """A student's row."""

    row: Row
    name: str
    label: str
    platform_id: str
    other_ids: set[str]  # What an instructor might name this student's folder.
    names: list[str]  # If any, a submission with this platform id must bear one of them.
    closed: str = ""  # Why the row takes no grade.
    status: str = ""  # Moodle's word on whether and when the work came.
    lasting_id: str = ""  # The same in the sheet of every assignment.


@dataclass(frozen=True)
class Gradebook:
    platform: str
    header: Row
    column: int
    maximum: Decimal | None
    maximum_as_written: str
    entries: list[Entry]
    comments_column: int | None = None


def check_widths(header: Row, rows: list[Row]) -> None:
    """A row with too many cells has slipped, and a grade would land in the wrong one."""
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise UserError(
                f"line {row.line} has {len(row.cells)} cells, but the header has "
                f"{len(header.cells)}. Download the sheet again"
            )


def listed(header: Row, columns: list[int]) -> str:
    return "".join(f"\n  {header[column]}" for column in columns)
