"""Where the class is in a download, and which of its entries belong to which student."""

import re
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from mrdojo.classroom.intake import canvas, gradescope, limits
from mrdojo.classroom.intake.archives import archive_folder
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import KnownJobs, extension, without_archive_ending
from mrdojo.classroom.intake.records import Unmatched
from mrdojo.classroom.intake.timestamps import TIMESTAMP_FILE
from mrdojo.classroom.intake.tree import Item, walk

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
# Words for a class's work or a part of it. A name that has no others, such as "Week 3" or
# "hw1_submissions", is not a student's.
_COMMON_WORDS = re.compile(
    r"(submission|download|export|class|student(?=s)|assignment|homework|hw|week|lab|ps|project"
    r"|part|task|exercise|dojo|mrdojo|mapreduce|challenge|solution|job|src|code|data|final|old"
    r"|new|work)s?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Upload:
    """A file or folder of one student's. `name` has lost the platform's prefix."""

    item: Item
    name: str
    late: bool = False
    number: int = 0  # Canvas's own for the file.


@dataclass
class Sender:
    id: str
    name: str
    platform: str
    platform_id: str | None
    uploads: list[Upload] = field(default_factory=list)
    email: str = ""
    submitted_at: datetime | None = None


def open_class_zip(item: Item, opened: ExitStack) -> Item:
    """The zip as a folder with the same name, less its extension."""
    assert item.on_disk
    named = replace(item, name=item.on_disk.stem)
    folder = opened.enter_context(archive_folder(item.on_disk, named, limits.CLASS_ZIP_INDEX_BYTES))
    if folder.size > limits.CLASS_ZIP_BYTES:
        raise Unusable(f"unpacks to more than {limits.CLASS_ZIP_BYTES // limits.MB:,} MB")
    return folder


def class_folder(root: Item, known: KnownJobs, opened: ExitStack) -> tuple[Item, list[Unmatched]]:
    """The folder whose entries are the students, and the loose files passed on the way to it."""
    passed: list[Unmatched] = []
    for _ in range(limits.ARCHIVE_DEPTH):
        entries = _visible(root)
        if course := [e for e in entries if e.is_folder and e.name == "submitted"]:
            return course[0], passed
        holders = [entry for entry in entries if entry.holds_files]
        if root.name == "submitted" or any(map(_is_from_platform, entries)) or len(holders) != 1:
            break
        [inner] = holders
        if inner.name == "challenges":
            break
        try:
            if extension(inner.name) == ".zip" and inner.is_archive and inner.on_disk:
                inner = open_class_zip(inner, opened)
            if not _is_wrapper(inner, root.name, known):
                break
        except Unusable:
            break
        passed += [_stray(entry) for entry in entries if not entry.holds_files]
        root = inner
    return root, passed


def _is_wrapper(folder: Item, parent_name: str, known: KnownJobs) -> bool:
    """Whether a lone folder holds a class, and not the work of a class of one."""
    entries = _visible(folder)
    if any(_is_from_platform(entry) or entry.name == "submitted" for entry in entries):
        return True
    if _has_timestamps(folder) or is_one_workspace(folder, known):
        return False
    holders = [entry for entry in entries if entry.holds_files]
    students = [entry for entry in holders if _could_be_student(entry, known)]
    if sum(_holds_job(student, known) for student in students) > 1:
        return True
    if any(extension(entry.name) in (".py", ".ipynb") for entry in entries):
        return False
    is_named_as_class = folder.name == parent_name or not _could_be_student(folder, known)
    return len(students) > 1 or (bool(holders) and is_named_as_class)


def _could_be_student(item: Item, known: KnownJobs) -> bool:
    name = without_archive_ending(item.name)
    words = re.findall(r"[^\W\d_]+", name)
    only_common_words = bool(words) and all(map(_COMMON_WORDS.fullmatch, words))
    return not only_common_words and not known.of_folder(name)


def _holds_job(item: Item, known: KnownJobs) -> bool:
    try:
        return any(
            file.is_archive or extension(file.name) == ".ipynb" or known.of_script(file.name)
            for _, file in walk(item)
        )
    except Unusable:
        return True


def is_one_workspace(folder: Item, known: KnownJobs) -> bool:
    """Whether it has a `challenges` folder, and no other with a student's job."""
    folders = [entry for entry in _visible(folder) if entry.is_folder]
    if not any(entry.name == "challenges" for entry in folders):
        return False
    return not any(_could_be_student(e, known) and _holds_job(e, known) for e in folders)


def senders(root: Item) -> tuple[list[Sender], list[Unmatched]]:
    """The students of a class folder, by id, and the entries that are nobody's."""
    found, entries = _from_gradescope(_visible(root))
    from_canvas = canvas.canvas_names([entry.name for entry in entries if not entry.is_folder])
    strays = []
    for entry in entries:
        if match := _MOODLE.fullmatch(entry.name):
            name, user = match["name"], match["user"]
            sender = Sender(f"{name}_{user}", name, "moodle", user)
            key, upload = ("moodle", user), Upload(entry, match["file"] or entry.name)
        elif parts := from_canvas.get(entry.name):
            id = f"{parts.name}_{parts.user}"
            # An anonymous id may be all digits, and must never be taken for a user's.
            if parts.anonymous:
                sender = Sender(id, id, "canvas", None)
            else:
                sender = Sender(id, parts.name or id, "canvas", parts.user)
            key = ("canvas", sender.platform_id or id)
            upload = Upload(entry, parts.file, parts.late, parts.upload)
        elif entry.holds_files:
            id = without_archive_ending(entry.name) if entry.is_archive else entry.name
            if entry.is_folder and (root.name == "submitted" or _has_timestamps(entry)):
                sender = Sender(id, id, "nbgrader", id)
            else:
                sender = Sender(id, id, "folder", None)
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


def _from_gradescope(entries: list[Item]) -> tuple[dict[tuple[str, str], Sender], list[Item]]:
    """The students that Gradescope's export names, and the entries that it does not speak of."""
    by_name = {entry.name: entry for entry in entries}
    if gradescope.METADATA_FILE not in by_name:
        return {}, entries
    submissions = gradescope.read_metadata(by_name[gradescope.METADATA_FILE])
    found: dict[tuple[str, str], Sender] = {}
    taken = {gradescope.METADATA_FILE}
    for folder, submission in submissions.items():
        item = by_name.get(folder, Item(folder, folder, fault="is missing from the export"))
        for person in submission.submitters:
            id = person.sid or person.email or folder
            if any(sender.id == id and sender.email != person.email for sender in found.values()):
                id = person.email  # The roster gives two students one number.
            sender = Sender(id, person.name or id, "gradescope", None, email=person.email)
            sender = found.setdefault(("gradescope", id), sender)
            sender.uploads.append(Upload(item, folder))
            sender.submitted_at = submission.time
            taken.add(folder)
    return found, [entry for entry in entries if entry.name not in taken]


def _is_from_platform(item: Item) -> bool:
    if item.name == gradescope.METADATA_FILE:
        return True
    from_canvas = not item.is_folder and canvas.readings(item.name)
    return bool(from_canvas or _MOODLE.fullmatch(item.name))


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
