"""The times at which nbgrader and Gradescope took in a student's work."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

TIMESTAMP_FILE = "timestamp.txt"

# nbgrader writes a zone's short name. These are the hours ahead of UTC that each may stand for.
_SHORT_NAMES: dict[str, list[float]] = {
    **{"UTC": [0], "GMT": [0], "BST": [1], "WET": [0], "WEST": [1], "CET": [1], "CEST": [2]},
    **{"EET": [2], "EEST": [3], "MSK": [3], "WAT": [1], "CAT": [2], "SAST": [2], "EAT": [3]},
    **{"NST": [-3.5], "NDT": [-2.5], "AST": [-4], "ADT": [-3], "EST": [-5], "EDT": [-4]},
    **{"CST": [-6, 8], "CDT": [-5], "MST": [-7], "MDT": [-6], "PST": [-8, 8], "PDT": [-7]},
    **{"AKST": [-9], "AKDT": [-8], "HST": [-10], "IST": [5.5, 2, 1], "IDT": [3], "PKT": [5]},
    **{"WIB": [7], "HKT": [8], "JST": [9], "KST": [9], "AWST": [8], "ACST": [9.5]},
    **{"ACDT": [10.5], "AEST": [10], "AEDT": [11], "NZST": [12], "NZDT": [13]},
}


def time_in(timestamp: str, due: datetime | None) -> datetime | None:
    """Reads a time such as `2026-03-01 14:05:09.123456 EST`. No zone means UTC."""
    text, _, zone = timestamp.strip().rpartition(" ")
    if not re.fullmatch(r"[A-Za-z][\w/]+", zone):
        text, zone = timestamp.strip(), "UTC"
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[+Z-])", "", text))
        if time.tzinfo is None:
            time = time.replace(tzinfo=_zone(zone, due))
        return time.astimezone(UTC)
    except (ValueError, KeyError, OSError, OverflowError):
        return None


def _zone(name: str, due: datetime | None) -> tzinfo:
    """CST is Chicago's and also China's, so the due date's own zone decides where it can."""
    if name not in _SHORT_NAMES:
        return ZoneInfo(name)
    offsets = [timedelta(hours=hours) for hours in _SHORT_NAMES[name]]
    of_course = due.utcoffset() if due else None
    if of_course:
        return timezone(min(offsets, key=lambda offset: abs(offset - of_course)))
    return timezone(offsets[0])
