"""CSV that remembers where each cell lies, which the csv module cannot, so one can be replaced."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

_NUMBER = re.compile(r"(-?\d+|-?\d{1,3}(?:[.,'’\s]\d{3})+)(?:([.,])(\d+))?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # Without quotes or outer spaces.
    spans: list[tuple[int, int]]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str
    rows: list[Row]  # Without the blank ones.
    broken_line: int | None  # Where a stray quote stopped the reading.

    def replaced(self, column: int, values: list[tuple[Row, str]]) -> str:
        """The whole text, with new values in one column of these rows."""
        pieces = []
        position = 0
        for row, value in sorted(values, key=lambda change: change[0].line):
            missing = column + 1 - len(row.spans)
            start, end = (row.spans[-1][1],) * 2 if missing > 0 else row.spans[column]
            if self.delimiter in value or self.text.startswith('"', start, end):
                value = f'"{value}"'
            pieces += [self.text[position:start], self.delimiter * missing, value]
            position = end
        return "".join(pieces) + self.text[position:]


def parse_table(text: str, delimiter: str) -> Table:
    field = re.compile(
        rf'( *"(?P<quoted>(?:[^"]|"")*+)" *|(?! *")[^{delimiter}\r\n]*)'
        rf"(?P<end>{delimiter}|\r*\n|\r|\Z)"
    )
    rows = []
    position = 1 if text.startswith("\ufeff") else 0
    line = 1
    row = Row(line, [], [])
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
                return Table(text, delimiter, rows, None)
            row = Row(line, [], [])
    return Table(text, delimiter, rows, line)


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
