"""A due date as a person types it or a spreadsheet saves it."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from itertools import product

from mrdojo.errors import UserError

# A spreadsheet saves a date in its own way, whichever way it was typed.
_DAYS = ("%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d", "%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_ZONES = ("", " %z")


def due_date(text: str, zone: tzinfo | None) -> datetime:
    """A day alone lasts until its end. The `zone` is for a time that names none."""
    readings = _readings_of(text.removeprefix("'"))
    if len(readings) != 1:
        problem = "can be read in two ways" if readings else "is not a date"
        raise UserError(
            f'due is "{text}", which {problem}. Write the year first, as in 2030-03-08T23:59, '
            "which a spreadsheet leaves as it is"
        )
    due = readings.pop()
    if not re.search(r"(^|\s)\d+:\d|T\d", text):
        due = due.replace(hour=23, minute=59, second=59)
    if due.tzinfo:
        return due
    if not zone:
        raise UserError(
            f'due is "{text}", and needs a time zone. Write it as in 2030-03-08T23:59-05:00, or '
            'put a line such as timezone = "America/New_York" under [late] in the course file'
        )
    return due.replace(tzinfo=zone)


def _readings_of(text: str) -> set[datetime]:
    readings = set()
    for day, time, zone in product(_DAYS, _TIMES, _ZONES):
        with suppress(ValueError):
            readings.add(datetime.strptime(text, day + time + zone))
    # Python takes any character for the T, and so would read a zone after a day as a time.
    if not readings and re.fullmatch(r"[\d-]+([T ].*)?", text):
        with suppress(ValueError):
            readings.add(datetime.fromisoformat(text))
    return readings
