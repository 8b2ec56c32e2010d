"""CSV that remembers where each cell lies, which the csv module cannot, so one can be replaced."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from mrdojo.errors import UserError
from mrdojo.job.decoding import Decoded, decode

_NUMBER = re.compile(r"(-?\d+|-?\d{1,3}(?:[.,'’\s]\d{3})+)(?:([.,])(\d+))?")


@dataclass(frozen=True)
class Row:
    line: int
    number: int  # As a spreadsheet counts rows, one of which may have several lines.
    cells: list[str]  # Without quotes or outer spaces.
    spans: list[tuple[int, int]]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    text: str
    encoding: str
    delimiter: str
    rows: list[Row]  # Without the blank ones.
    broken_line: int | None  # Where a stray quote stopped the reading.

    def replaced(self, changes: list[tuple[Row, dict[int, str]]]) -> str:
        """The whole text, with new values in some columns of these rows."""
        pieces = []
        position = 0
        for row, values in sorted(changes, key=lambda change: change[0].line):
            last_column = len(row.spans) - 1
            for column, value in sorted(values.items()):
                if column <= last_column:
                    start, end = row.spans[column]
                    pieces.append(self.text[position:start])
                else:  # The row has lost its empty cells.
                    start = end = row.spans[-1][1]
                    pieces += [self.text[position:start], self.delimiter * (column - last_column)]
                    last_column = column
                was_quoted = self.text.startswith('"', start, end)
                if was_quoted or re.search(f'[{self.delimiter}"\r\n]', value):
                    value = '"' + value.replace('"', '""') + '"'
                pieces.append(value)
                position = end
        return "".join(pieces) + self.text[position:]


def read_table(path: Path) -> Table:
    """A CSV file, whichever encoding and separator it was saved with."""
    try:
        content = path.read_bytes()
    except OSError as error:
        advice = ". If it is open in Excel, close it" if isinstance(error, PermissionError) else ""
        raise UserError(f"{path}: cannot be read: {error.strerror}{advice}") from None
    try:
        decoded = decode(content, path)
    except UserError:
        raise UserError(f'{path}: is not a CSV file. Save it as "CSV UTF-8"') from None
    table = max((_parse(decoded, delimiter) for delimiter in ",;\t"), key=_tabularity)
    if table.broken_line:
        raise UserError(f"{path}: line {table.broken_line} has a stray quote")
    return table


def _tabularity(table: Table) -> tuple[int, int]:
    """The right delimiter splits the header too, and not only rows with decimal commas."""
    widths = [len(row.cells) for row in table.rows[:10] if len(row.cells) > 1]
    return len(widths), sum(widths)


def _parse(decoded: Decoded, delimiter: str) -> Table:
    text, encoding = decoded
    field = re.compile(
        rf'( *"(?P<quoted>(?:[^"]|"")*+)" *|(?! *")[^{delimiter}\r\n]*)'
        rf"(?P<end>{delimiter}|\r*\n|\r|\Z)"
    )
    rows = []
    position = 0
    line = 1
    row = Row(line, 1, [], [])
    while match := field.match(text, position):
        cell = match[1] if match["quoted"] is None else match["quoted"].replace('""', '"')
        row.cells.append(unicodedata.normalize("NFC", cell.strip()))
        row.spans.append(match.span(1))
        position = match.end()
        line += len(re.findall(r"\r*\n|\r", match[0]))
        if match["end"] != delimiter:
            if any(row.cells):
                rows.append(row)
            if not match["end"]:
                return Table(text, encoding, delimiter, rows, None)
            row = Row(line, row.number + 1, [], [])
    return Table(text, encoding, delimiter, rows, line)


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
