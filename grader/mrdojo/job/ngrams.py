"""Rows of ngram counts, in the layouts that Google Books has published."""

import re

from mrdojo.job.errors import InputError

_YEAR = r"(?:1[0-9]{3}|20[0-9]{2}|2100)"
_COUNT = r"[0-9]{1,30}"
_NGRAM = r"( *[^\t ][^\t]*)"
# Spreadsheets pad short rows with tabs, hence the white space at the end.
_ONE_COUNT = re.compile(
    rf"{_NGRAM}\t(?:{_YEAR}\t({_COUNT})\t{_COUNT}(?:\t{_COUNT})?|({_COUNT}))\s*"
).fullmatch
_YEARLY_COUNTS = re.compile(rf"{_NGRAM}((?:\t{_YEAR},{_COUNT},{_COUNT})+)\s*").fullmatch


class BadRow(InputError):
    """A line that is not an ngram row. Whoever reads the file adds its name."""


def ngram_row(line: str) -> tuple[str, int]:
    """The ngram as written and its match count, from a 2009, 2012, 2020 or totals row.

    >>> ngram_row("Often said\\t1984\\t12\\t9")
    ('Often said', 12)
    """
    if row := _ONE_COUNT(line):
        ngram, in_year, total = row.groups()
        return ngram, int(in_year or total)
    if row := _YEARLY_COUNTS(line):
        return row[1], sum(map(int, row[2].split(",")[1::2]))
    shown = repr(line[:200]) + ("..." if len(line) > 200 else "")
    raise BadRow(
        f"{shown} is not an ngram row. Expected an ngram, a tab, and then either a count, or "
        "tab-separated year, matches and volumes (years run from 1000 to 2100)."
    )
