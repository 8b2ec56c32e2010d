"""The other jobs that ship with a challenge: sound alternatives, and mistakes with their causes.

Most mistakes subclass the reference job and override only what is wrong. A job can import only
what lies beside it, so their folder has a copy of that job, named reference.py.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.errors import UserError

REFERENCE = "reference.py"

_IMPORT_OF_REFERENCE = re.compile(rb"^from reference import .*", re.MULTILINE)
_DECLARATION = re.compile(r"^Level: (\w+)\nDiagnosis: ([\w-]+)", re.MULTILINE)


@dataclass(frozen=True)
class Exhibit:
    """A mistake declares the level of its first failure and its diagnosis; an alternative, None."""

    challenge: Challenge
    path: Path
    level: str | None = None
    diagnosis: str | None = None


def gallery(challenge: Challenge) -> list[Exhibit]:
    def jobs(kind: str) -> list[Path]:
        folder = challenge.solution.parent / kind / challenge.name
        return sorted(path for path in folder.rglob("*.py") if path.name != REFERENCE)

    exhibits = [Exhibit(challenge, path) for path in jobs("alternatives")]
    for path in jobs("mistakes"):
        if not (declared := _DECLARATION.search(path.read_text(encoding="utf-8"))):
            raise UserError(f"{path}: its docstring must end with `Level:` and `Diagnosis:` lines")
        exhibits.append(Exhibit(challenge, path, *declared.groups()))
    return exhibits


def as_one_file(job: Path) -> bytes:
    """A shipped job as a student would hand it in: the reference stands where it was imported."""
    source = job.read_bytes()
    found = _IMPORT_OF_REFERENCE.search(source)
    if not found:
        return source
    definitions, _, _ = job.with_name(REFERENCE).read_bytes().partition(b"\nif __name__ ==")
    return source[: found.start()] + definitions + source[found.end() :]
