"""What a file's name says: which challenge it is for, and whether it matters."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

# Canvas turns a second upload of job.py into job-1.py; a browser saves it as "job (1).py".
_RESUBMITTED = re.compile(r"-\d+(?=(\.\w+)*$)")
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)(?=(\.\w+)*$)")
_BOILERPLATE = re.compile(
    r"\..*|readme(\.\w+)?|test_\w+\.py|conftest\.py|challenge\.toml|pytest\.ini|pyproject\.toml",
    re.IGNORECASE,
)


def job_file(challenge: str) -> str:
    return challenge.replace("-", "_") + ".py"


def extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def before_resubmission(name: str) -> str:
    return _RESUBMITTED.sub("", name, count=1) or name


def before_download(name: str) -> str:
    return _DOWNLOADED_AGAIN.sub("", name, count=1) or name


def is_boilerplate(name: str) -> bool:
    """Whether workspaces hold such a file as a matter of course."""
    return bool(_BOILERPLATE.fullmatch(name))


def _spelling(stem: str) -> str:
    return re.sub(r"[-_ ]", "", stem).casefold()


class JobNames:
    """The challenges being graded, found by any usual spelling of their names."""

    def __init__(self, challenges: Iterable[str]) -> None:
        self.challenges = list(challenges)
        self._by_spelling = {_spelling(challenge): challenge for challenge in self.challenges}

    def of_folder(self, name: str) -> str | None:
        # One suffix at a time, since a challenge's own name may end in a number.
        while _spelling(name) not in self._by_spelling:
            shorter = before_download(name)
            if shorter == name:
                shorter = before_resubmission(name)
            if shorter == name:
                return None
            name = shorter
        return self._by_spelling[_spelling(name)]

    def of_file(self, name: str, *extensions: str) -> str | None:
        if extension(name) not in extensions:
            return None
        return self.of_folder(PurePosixPath(name).stem)
