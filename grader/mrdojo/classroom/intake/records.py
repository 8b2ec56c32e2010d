"""What goes into reading a class's submissions, and what comes out."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from pathlib import Path


@dataclass(frozen=True)
class Choice:
    """The instructor's word on which of a student's uploads is the job."""

    student: str
    challenge: str  # If empty, it is for each challenge that the upload has a job for.
    file: str  # The path of a file, archive or folder, or the end of that path.
    row: str  # Where the instructor wrote it, for an error message.


class Holds(Enum):
    """Which marks have to wait for the instructor because a file was passed over."""

    NO_JOB = "no-job"  # Only the 0 for a job that is missing or an untouched starter.
    ZERO = "zero"  # Any 0.
    LESS_THAN_FULL = "less-than-full"


@dataclass(frozen=True)
class Doubt:
    """A file that was passed over, though it may be the work on a challenge or a part of it."""

    reason: str
    holds: Holds


@dataclass(frozen=True)
class Submitted:
    """One job, copied into a folder of its own with the files that lay beside it."""

    job: Path
    origin: str
    assignment: str | None = None
    submitted_at: datetime | None = None
    late: bool = False
    doubts: tuple[Doubt, ...] = ()

    def reason_to_hold(self, score: float, max_score: float) -> str:
        """Why this mark has to wait for the instructor, or an empty string if it stands."""
        applies = {Holds.ZERO: score == 0, Holds.LESS_THAN_FULL: score < max_score}
        doubts = [doubt for doubt in self.doubts if applies.get(doubt.holds)]
        return f"{self.origin} falls short of full marks, and {listed(doubts)}" if doubts else ""


def listed(doubts: list[Doubt]) -> str:
    """The first few reasons, as part of a sentence."""
    reasons = [doubt.reason for doubt in doubts[:3]]
    if len(doubts) > 3:
        reasons.append(f"{len(doubts) - 3} more files were passed over")
    return "; ".join(reasons)


@dataclass(frozen=True)
class Student:
    """A challenge is in `jobs`, or in `problems`, or in neither if nothing was handed in."""

    id: str
    name: str
    platform: str  # "canvas", "moodle", "nbgrader", "gradescope" or "folder"
    platform_id: str | None = None
    late: bool = False
    submitted_at: datetime | None = None
    jobs: dict[str, Submitted] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    upload_id: str = ""  # Canvas's number for one of the student's files.
    email: str = ""


@dataclass(frozen=True)
class Unmatched:
    path: str
    reason: str
    student: str | None = None


@dataclass(frozen=True)
class Intake:
    students: list[Student]
    unmatched: list[Unmatched]
