"""The other jobs that ship with a challenge: sound alternatives, and mistakes with their causes."""

import re
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.errors import UserError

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
        return sorted((challenge.solution.parent / kind / challenge.name).rglob("*.py"))

    exhibits = [Exhibit(challenge, path) for path in jobs("alternatives")]
    for path in jobs("mistakes"):
        if not (declared := _DECLARATION.search(path.read_text(encoding="utf-8"))):
            raise UserError(f"{path}: its docstring must end with `Level:` and `Diagnosis:` lines")
        exhibits.append(Exhibit(challenge, path, *declared.groups()))
    return exhibits
