"""Opens a sheet, and finds what is wrong with it before any grading starts."""

from pathlib import Path

from mrdojo.classroom.sheets.canvas import canvas_gradebook
from mrdojo.classroom.sheets.filling import Sheet
from mrdojo.classroom.sheets.moodle import moodle_gradebook
from mrdojo.classroom.sheets.table import Table, parse_table
from mrdojo.errors import UserError
from mrdojo.escaping import printable


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """A Canvas gradebook export or Moodle grading worksheet, ready to take marks in `column`."""
    try:
        # Bytes that are not UTF-8 are carried through as they are.
        return _sheet(path.read_bytes().decode("utf-8", "surrogateescape"), column)
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    except UserError as error:
        raise UserError(printable(f"{path}: {error}")) from None


def _sheet(text: str, column: str | None) -> Sheet:
    if "\0" in text:
        raise UserError('is not a UTF-8 CSV file. Download it again, or save it as "CSV UTF-8"')
    table = max((parse_table(text, delimiter) for delimiter in ",;\t"), key=_tabularity)
    if table.broken_line:
        raise UserError(f"line {table.broken_line} has a stray quote. Download the sheet again")
    gradebook = canvas_gradebook(table.rows, column) or moodle_gradebook(table.rows, column)
    if gradebook is None:
        raise UserError(
            "is neither a Canvas gradebook export (with the columns Student and ID) nor a Moodle "
            'grading worksheet (with rows that start like "Participant 123")'
        )
    if not gradebook.entries:
        raise UserError("lists no students")
    return Sheet(table, gradebook)


def _tabularity(table: Table) -> tuple[int, int]:
    """The right delimiter splits the header too, and not only rows with decimal commas."""
    widths = [len(row.cells) for row in table.rows[:10] if len(row.cells) > 2]
    return len(widths), sum(widths)
