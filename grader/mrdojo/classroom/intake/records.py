"""What reading a class's submissions gives."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Submitted:
    """One job, copied into a folder of its own with the files that lay beside it."""

    job: Path
    origin: str
    assignment: str | None = None
    submitted_at: datetime | None = None
    late: bool = False


@dataclass(frozen=True)
class Student:
    """A challenge is in `jobs`, or in `problems`, or in neither if nothing was handed in."""

    id: str
    name: str
    platform: str  # "canvas", "moodle", "nbgrader" or "folder"
    platform_id: str | None = None
    late: bool = False
    submitted_at: datetime | None = None
    jobs: dict[str, Submitted] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unmatched:
    path: str
    reason: str
    student: str | None = None


@dataclass(frozen=True)
class Intake:
    students: list[Student]
    unmatched: list[Unmatched]
