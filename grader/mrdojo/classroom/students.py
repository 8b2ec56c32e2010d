"""A student, all that they have handed in, and which of it counts."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

Platform = Literal["canvas", "moodle", "nbgrader", "gradescope", "folder"]


@dataclass(frozen=True)
class UnusedFile:
    """A file that is no challenge's job, and that no job uses.

    Its kind says which marks it might raise, and so which it holds: see `Grade.holding_files`.
    """

    origin: str  # Its path in the download.
    reason: str  # It completes a sentence that begins with that path.
    kind: Literal["job", "code", "document", "text"] = "text"
    digest: str = ""

    def __str__(self) -> str:
        return f"{self.origin} {self.reason}"


@dataclass(frozen=True)
class Submission:
    """What a student handed in for one challenge, at one time."""

    challenge: str
    job: Path | None = None  # A copy, in a folder of its own with the files that it needs.
    origin: str = ""  # The job's path in the download.
    digest: str = ""  # Of the job's own file.
    is_starter: bool = False  # Whether the job is still as it was handed out.
    problem: str = ""  # Why no job could be picked, though there seems to be one.
    unused: tuple[UnusedFile, ...] = ()
    # The `file` in adjustments.csv that picked this job. Such a submission is kept beside the one
    # that the usual rules give, and counts for as long as that row stays.
    chosen_file: str = ""

    source: str = ""  # The folder or zip that `grade` was given.
    platform: Platform = "folder"
    handed_in: datetime | None = None  # From nbgrader and Gradescope.
    assignment: str | None = None  # From nbgrader.
    marked_late: bool = False  # From Canvas.
    upload_number: int = 0  # From Canvas, which numbers each file.

    @property
    def is_work(self) -> bool:
        """False for an untouched starter, and if there are only unused files."""
        return bool(self.problem or (self.job and not self.is_starter))

    @property
    def identity(self) -> object:
        """It is the same when the same work is read again, from whichever copy of a download."""
        contents = self.job or self.problem or self.unused
        arrival = self.platform, self.handed_in, self.upload_number
        return self.challenge, contents, self.chosen_file, arrival

    def is_newer_than(self, other: "Submission") -> bool:
        """Whether a platform says so. On Gradescope, a student may go back to an older upload."""
        if not self.job or (self.challenge, self.platform) != (other.challenge, other.platform):
            return False
        if self.platform == "nbgrader" and self.handed_in and other.handed_in:
            return self.handed_in > other.handed_in
        return self.upload_number > other.upload_number


@dataclass
class Student:
    id: str
    name: str
    platform: Platform = "folder"
    platform_id: str | None = None  # Canvas's or Moodle's number for the student.
    email: str = ""
    last_upload: int = 0  # Canvas takes feedback back under the number of one of their files.
    submissions: list[Submission] = field(default_factory=list)  # The newest is last.

    def history(self, challenge: str) -> list[Submission]:
        return [each for each in self.submissions if each.challenge == challenge]

    def add(self, new: Submission) -> None:
        """Put it in its place in the history, which is last unless it is known to be older.

        Work that is only read again is not new, so a correction that came by e-mail outlasts a
        regrading of the class. But a folder may go back on the work that it brought itself.
        """
        counting = self.submission_for(new.challenge, new.chosen_file)
        is_a_correction = new.is_work and counting and counting.source == new.source
        identities = [each.identity for each in self.submissions]
        if new.identity in identities:
            place = identities.index(new.identity)
            del self.submissions[place]
        else:
            newer = [n for n, each in enumerate(self.submissions) if each.is_newer_than(new)]
            place = min(newer, default=len(self.submissions))
        self.submissions.insert(len(self.submissions) if is_a_correction else place, new)

    def submission_for(self, challenge: str, chosen_file: str = "") -> Submission | None:
        """The submission that counts: the newest work, unless the instructor chose a file.

        It comes with the unused files that arrived with it or after it.
        """
        history = self.history(challenge)
        if chosen := [each for each in history if chosen_file and each.chosen_file == chosen_file]:
            return chosen[-1]
        history = [each for each in history if not each.chosen_file]
        if not history:
            return None
        work = [each for each in history if each.is_work]
        starters = [each for each in history if each.is_starter]
        counting = (work or starters or history)[-1]
        since = history[history.index(counting) :] if work else history
        # A file that has been handed in again under a better name is unused no longer.
        jobs = {each.digest for each in self.submissions if each.digest}
        unused = {file.origin: file for each in since for file in each.unused}
        return replace(counting, unused=tuple(f for f in unused.values() if f.digest not in jobs))

    def work_before(self, submission: Submission) -> list[Submission]:
        """The earlier work that this one takes the place of, with what may have been work."""
        history = self.history(submission.challenge)
        place = [replace(each, unused=()) for each in history].index(replace(submission, unused=()))
        return [
            each
            for each in history[:place]
            if not each.chosen_file
            and (each.is_work or any(file.kind != "text" for file in each.unused))
        ]
