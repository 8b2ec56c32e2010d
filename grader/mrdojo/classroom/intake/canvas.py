"""Canvas's names for the files of a download: `name[_LATE]_USER_UPLOAD_file`."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from mrdojo.classroom.intake.names import archive_ending, without_archive_ending

_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_USER = r"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})" + _FILE)
_NAMED = re.compile(r"(?P<name>[^.]*?)" + _USER + _FILE)
_NUMBERED = re.compile(r"(?P<name>[^.]*?_\d+)" + _USER + _FILE)


@dataclass(frozen=True)
class CanvasName:
    name: str
    user: str
    upload: int  # Canvas's number for the file, or 0 for a text or a link.
    file: str
    late: bool
    anonymous: bool


def readings(file_name: str) -> list[CanvasName]:
    """The ways to read a file's name. `team_7_101_9001_job.py` has two: is the user 7, or 101?"""
    found: list[CanvasName] = []
    for pattern in [_ANONYMOUS] if _ANONYMOUS.fullmatch(file_name) else [_NAMED, _NUMBERED]:
        if match := pattern.fullmatch(file_name):
            reading = CanvasName(
                name=match["name"],
                user=match["user"],
                upload=int(match["upload"] or 0),
                file=match["file"] or file_name,
                late=bool(match["late"]),
                anonymous=pattern is _ANONYMOUS,
            )
            # Canvas removes `_7_` from the middle of a name, so only its end can be a number.
            if not found or reading.name == f"{found[0].name}_{found[0].user}":
                found.append(reading)
    return found


def canvas_names(file_names: list[str]) -> dict[str, CanvasName]:
    """The names that are Canvas's, and those of the folders that its archives would unpack to."""
    possible = {name: found for name in file_names if (found := readings(name))}
    plain_uploads = [f[0].upload for f in possible.values() if len(f) == 1 and f[0].upload]
    usual_upload = median(plain_uploads) if plain_uploads else None
    names = {name: _likeliest(found, usual_upload) for name, found in possible.items()}

    # Canvas numbers each upload. A repeat means that hw_1_2024_a.zip only looks like its work.
    archives = [name for name in names if archive_ending(name)]
    uses = Counter((names[name].user, names[name].upload) for name in archives)
    for name in archives:
        if uses[names[name].user, names[name].upload] > 1:
            del names[name]
        else:
            names.setdefault(without_archive_ending(name), names[name])
    return names


def _likeliest(found: list[CanvasName], usual_upload: float | None) -> CanvasName:
    if len(found) == 1:
        return found[0]
    plain, numbered = found
    if usual_upload and numbered.upload:
        # Files that were handed in for one assignment get numbers that lie close together.
        return min(found, key=lambda reading: abs(reading.upload - usual_upload))
    number = int(plain.user)
    is_group_or_year = number < 100 or 2000 <= number < 2100
    is_in_order = not numbered.upload or number < int(numbered.user) < numbered.upload
    return numbered if is_group_or_year and is_in_order else plain
