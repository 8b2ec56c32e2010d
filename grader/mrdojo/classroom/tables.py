"""CSV files: reading them however they were saved, and writing them so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from mrdojo.errors import UserError
from mrdojo.escaping import printable
from mrdojo.job.decoding import decode

_NUMBER = re.compile(r"(-?\d+|-?\d{1,3}(?:[.,'’\s]\d{3})+)(?:([.,])(\d+))?")
_LONGEST_CELL = 1 << 28  # Moodle's worksheet can hold a whole essay in one.

Cell = str | float | None


@dataclass(frozen=True)
class Row:
    number: int  # As a spreadsheet counts rows, one of which may have several lines.
    cells: list[str]  # Without quotes or outer spaces.

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    rows: list[Row]  # Without the blank ones.
    separator: str
    encoding: str
    broken_row: int | None = None  # Where a stray quote stopped the reading.


def read_table(path: Path) -> Table:
    try:
        content = path.read_bytes()
    except OSError as error:
        advice = ". If it is open in Excel, close it" if isinstance(error, PermissionError) else ""
        raise UserError(f"{path}: cannot be read: {error.strerror}{advice}") from None
    try:
        text, encoding = decode(content, path)
    except UserError as error:
        raise UserError(f'{error}\nA spreadsheet calls that form "CSV UTF-8".') from None
    table = max((_parsed(text, separator, encoding) for separator in ",;\t"), key=_split_rows)
    if table.broken_row:
        raise UserError(f"{path}: row {table.broken_row} has a stray quote")
    return table


def _parsed(text: str, separator: str, encoding: str) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(re.sub(r"\r+\n", "\n", text), newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, count = [], 0
    try:
        for count, cells in enumerate(reader, start=1):
            row = Row(count, [unicodedata.normalize("NFC", cell.strip()) for cell in cells])
            if any(row.cells):
                rows.append(row)
    except csv.Error:
        return Table(rows, separator, encoding, broken_row=count + 1)
    return Table(rows, separator, encoding)


def _split_rows(table: Table) -> tuple[int, int]:
    """The right separator splits the header too, and not only rows with decimal commas."""
    widths = [len(row.cells) for row in table.rows[:10] if len(row.cells) > 1]
    return len(widths), sum(widths)


def number(cell: str) -> Decimal | None:
    """The value of `7.5`, `7,50` or `1.000,00`: a last point or comma is the decimal mark."""
    if not (match := _NUMBER.fullmatch(cell)):
        return None
    return Decimal(re.sub(r"[^-\d]", "", match[1]) + "." + (match[3] or "0"))


def decimal_mark(cell: str) -> str | None:
    return match[2] if (match := _NUMBER.fullmatch(cell)) else None


def heading(cell: str) -> str:
    """A header cell, in the form in which headers are compared."""
    return " ".join(unicodedata.normalize("NFC", cell).replace("_", " ").casefold().split())


def csv_file(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows(map(cell_text, row) for row in [header, *rows])
    return table.getvalue().encode()


def cell_value(text: str) -> str:
    """A cell's text without the quotes that `cell_text` put before a formula's sign."""
    return re.sub(r"(^|;)'(?=\s*[=+@-])", r"\1", text)


def cell_text(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.10g}"
    text = printable(value).replace("\n", "\\n").replace("\t", "\\t")
    # A spreadsheet would run these as formulas, also after a semicolon where that parts columns.
    for sign in "=+-@":
        text = text.replace(f";{sign}", f";'{sign}")
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
