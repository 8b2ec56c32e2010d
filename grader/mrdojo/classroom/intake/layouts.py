"""Where the class is in a download, and which of its entries belong to which student."""

import re
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import JobNames, extension
from mrdojo.classroom.intake.records import Unmatched
from mrdojo.classroom.intake.tree import Item, walk, zip_folder

TIMESTAMP_FILE = "timestamp.txt"

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})" + _CANVAS_FILE),
    re.compile(r"(?P<name>[^.]*?)_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)" + _CANVAS_FILE),
]


@dataclass(frozen=True)
class Upload:
    """A file or folder of one student's. `name` has lost the platform's prefix."""

    item: Item
    name: str
    late: bool = False


@dataclass
class Sender:
    id: str
    name: str
    platform: str
    platform_id: str | None
    uploads: list[Upload] = field(default_factory=list)


def open_class_zip(item: Item, opened: ExitStack) -> Item:
    assert item.on_disk
    folder = opened.enter_context(zip_folder(item.on_disk, item, limits.CLASS_ZIP_INDEX_BYTES))
    if folder.size > limits.CLASS_ZIP_BYTES:
        raise Unusable(f"unpacks to more than {limits.CLASS_ZIP_BYTES // limits.MB:,} MB")
    return folder


def class_folder(root: Item, names: JobNames, opened: ExitStack) -> tuple[Item, list[Unmatched]]:
    """The folder whose entries are the students, and the loose files passed on the way to it."""
    passed: list[Unmatched] = []
    for _ in range(limits.ZIP_DEPTH):
        entries = _visible(root)
        if course := [e for e in entries if e.is_folder and e.name == "submitted"]:
            return course[0], passed
        if root.name == "submitted" or any(map(_is_from_platform, entries)):
            break
        holders = [entry for entry in entries if entry.is_folder or entry.is_zip]
        if len(holders) != 1 or not (inner := _as_wrapper(holders[0], names, opened)):
            break
        passed += [_stray(entry) for entry in entries if entry is not holders[0]]
        root = inner
    return root, passed


def _as_wrapper(item: Item, names: JobNames, opened: ExitStack) -> Item | None:
    """The inside of a lone folder or zip, if it holds a class and not one student's work."""
    with suppress(Unusable):
        folder = open_class_zip(item, opened) if item.is_zip and item.on_disk else item
        entries = _visible(folder)
        if any(_is_from_platform(entry) or entry.name == "submitted" for entry in entries):
            return folder
        if _has_timestamps(folder) or is_one_workspace(folder, names):
            return None
        if sum(_holds_work(entry, names) for entry in entries) > 1:
            return folder
        ones_own = any(
            extension(entry.name) in (".py", ".ipynb") or _is_named_for_challenge(entry, names)
            for entry in entries
        )
        if item.is_folder and not ones_own and any(e.is_folder or e.is_zip for e in entries):
            return folder
    return None


def _is_named_for_challenge(item: Item, names: JobNames) -> bool:
    return bool(names.of_folder(PurePosixPath(item.name).stem))


def _holds_work(item: Item, names: JobNames) -> bool:
    if _is_named_for_challenge(item, names) or not (item.is_folder or item.is_zip):
        return False
    try:
        return any(
            file.is_zip or extension(file.name) == ".ipynb" or names.of_file(file.name, ".py")
            for _, file in walk(item)
        )
    except Unusable:
        return True


def is_one_workspace(folder: Item, names: JobNames) -> bool:
    """Whether it has a `challenges` folder, and no other with a student's work."""
    folders = {entry.name: entry for entry in _visible(folder) if entry.is_folder}
    has_challenges = folders.pop("challenges", None) is not None
    return has_challenges and not any(_holds_work(other, names) for other in folders.values())


def senders(root: Item) -> tuple[list[Sender], list[Unmatched]]:
    """The students of a class folder, by id, and the entries that are nobody's."""
    entries = _visible(root)
    canvas = _canvas_entries(entries)
    found: dict[tuple[str, str], Sender] = {}
    strays = []
    for entry in entries:
        if match := _MOODLE.fullmatch(entry.name):
            name, user = match["name"], match["user"]
            sender = Sender(f"{name}_{user}", name, "moodle", user)
            key, upload = ("moodle", user), Upload(entry, match["file"] or entry.name)
        elif match := canvas.get(entry.name):
            name, user = match["name"], match["user"]
            id = f"{name}_{user}"
            # An anonymous id may be all digits, and must never be taken for a user's.
            if match.re is _CANVAS[0]:
                sender = Sender(id, id, "canvas", None)
            else:
                sender = Sender(id, name or id, "canvas", user)
            key = ("canvas", sender.platform_id or id)
            upload = Upload(entry, match["file"] or entry.name, bool(match["late"]))
        elif entry.is_folder or entry.is_zip:
            id = entry.name[: -len(".zip")] if entry.is_zip else entry.name
            nbgrader = entry.is_folder and (root.name == "submitted" or _has_timestamps(entry))
            sender = Sender(id, id, *(("nbgrader", id) if nbgrader else ("folder", None)))
            key, upload = ("folder", id), Upload(entry, entry.name)
        else:
            strays.append(_stray(entry))
            continue
        found.setdefault(key, sender).uploads.append(upload)
    uses = Counter(sender.id for sender in found.values())
    for (kind, _), sender in found.items():
        if uses[sender.id] > 1 and kind != "folder":
            sender.id += f" ({kind})"
    return sorted(found.values(), key=lambda sender: sender.id), strays


def _canvas_entries(entries: list[Item]) -> dict[str, re.Match[str]]:
    files = {e.name: m for e in entries if not e.is_folder and (m := _canvas_match(e.name))}
    # Canvas numbers each upload. A repeat means that hw_1_2024_a.zip only looks like its work.
    zips = {
        name: (m["user"], m["upload"]) for name, m in files.items() if extension(name) == ".zip"
    }
    uses = Counter(zips.values())
    files = {name: match for name, match in files.items() if uses[zips.get(name, ("", ""))] < 2}
    # An instructor may have unpacked a student's zip where it lay.
    unpacked = {name[: -len(".zip")]: files[name] for name in zips if name in files}
    return unpacked | files


def _canvas_match(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in _CANVAS)), None)


def _is_from_platform(item: Item) -> bool:
    return bool(_MOODLE.fullmatch(item.name) or (not item.is_folder and _canvas_match(item.name)))


def _has_timestamps(student: Item) -> bool:
    with suppress(Unusable):
        return any(
            file.name == TIMESTAMP_FILE
            for assignment in student.children()
            for file in assignment.children()
        )
    return False


def _visible(folder: Item) -> list[Item]:
    return [entry for entry in folder.children() if not entry.name.startswith(".")]


def _stray(item: Item) -> Unmatched:
    return Unmatched(item.origin, item.fault or "is not in a student's folder or zip")
