"""What a file's name says: which challenge it is for, and what kind of file it is."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from mrdojo.catalog.challenges import Challenge
from mrdojo.classroom.intake.code import is_untouched

# Canvas turns a second upload of job.py into job-1.py, and from the eighth on it adds a UUID.
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_RESUBMITTED = re.compile(rf"-({_UUID}|\d+)(?=(\.\w+)*$)")
# A browser saves a second download of job.py as "job (1).py".
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)(?=(\.\w+)*$)")
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz|7z|rar)$", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"\..*|readme(\.md|\.txt)?|test_\w+\.py|(conftest|__init__)\.py|pytest\.ini|.*\.toml",
    re.IGNORECASE,
)


def extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def archive_ending(name: str) -> str:
    """Such as ".zip" or ".tar.gz", in lower case. It is empty if the name is not an archive's."""
    match = _ARCHIVE_ENDING.search(name)
    return match[0].lower() if match else ""


def without_archive_ending(name: str) -> str:
    return _ARCHIVE_ENDING.sub("", name)


def before_resubmission(name: str) -> str:
    return _RESUBMITTED.sub("", name, count=1) or name


def before_download(name: str) -> str:
    return _DOWNLOADED_AGAIN.sub("", name, count=1) or name


def is_boilerplate(name: str) -> bool:
    """Whether workspaces hold such a file as a matter of course."""
    return bool(_BOILERPLATE.fullmatch(name))


def _spelling(stem: str) -> str:
    return re.sub(r"[-_ +]", "", stem).casefold()


class KnownJobs:
    """The challenges that work may be for, known by any usual spelling and by their starters."""

    def __init__(self, challenges: Iterable[Challenge]) -> None:
        self.starters = {c.id: c.starter.read_text("utf-8", "replace") for c in challenges}
        self._by_spelling = {_spelling(challenge): challenge for challenge in self.starters}

    def is_starter(self, text: str) -> bool:
        return any(is_untouched(text, starter) for starter in self.starters.values())

    def of_folder(self, name: str) -> str | None:
        """The challenge that has this name."""
        # One suffix at a time, since a challenge's own name may end in a number.
        while _spelling(name) not in self._by_spelling:
            shorter = before_download(name)
            if shorter == name:
                shorter = before_resubmission(name)
            if shorter == name:
                return None
            name = shorter
        return self._by_spelling[_spelling(name)]

    def of_script(self, name: str) -> str | None:
        """The challenge whose job has this file name."""
        return self.of_folder(PurePosixPath(name).stem) if extension(name) == ".py" else None

    def within(self, name: str) -> str | None:
        """The one challenge whose name is part of this name, as in `my_word_count.py.txt`."""
        found = [spelling for spelling in self._by_spelling if spelling in _spelling(name)]
        longest = max(found, key=len, default="")
        if found and all(spelling in longest for spelling in found):
            return self._by_spelling[longest]
        return None


def job_file(challenge: str) -> str:
    return challenge.replace("-", "_") + ".py"
