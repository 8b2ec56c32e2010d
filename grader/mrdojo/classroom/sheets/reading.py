"""Opens a sheet, and finds what is wrong with it before any grading starts."""

from pathlib import Path

from mrdojo.classroom.sheets.canvas import canvas_gradebook
from mrdojo.classroom.sheets.filling import Sheet
from mrdojo.classroom.sheets.gradebook import Gradebook
from mrdojo.classroom.sheets.moodle import moodle_gradebook
from mrdojo.classroom.sheets.table import Table, read_table
from mrdojo.errors import UserError
from mrdojo.escaping import printable


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """A Canvas gradebook export or Moodle grading worksheet, ready to take marks in `column`."""
    table = read_table(path)
    try:
        return Sheet(table, _gradebook(table, column), path.read_bytes())
    except UserError as error:
        raise UserError(printable(f"{path}: {error}")) from None


def _gradebook(table: Table, column: str | None) -> Gradebook:
    gradebook = canvas_gradebook(table.rows, column) or moodle_gradebook(table.rows, column)
    if gradebook is None:
        raise UserError(
            "is neither a Canvas gradebook export (with the columns Student and ID) nor a Moodle "
            'grading worksheet (with rows that start like "Participant 123")'
        )
    if not gradebook.entries:
        raise UserError("lists no students")
    return gradebook
