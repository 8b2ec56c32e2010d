"""A student's folder of challenges: where its jobs are, and how far they have got."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from mrdojo.catalog import challenges
from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course, course_here, root_around
from mrdojo.errors import UserError
from mrdojo.saving import save

if TYPE_CHECKING:
    from mrdojo.checks.results import ChallengeResult
    from mrdojo.checks.settings import CheckRequest, Settings

STATE_FOLDER = ".mrdojo"
FORMAT = 1


class Progress(msgspec.Struct):
    """What is remembered about one challenge. Losing it loses no work."""

    format: int = FORMAT
    hints_seen: int = 0
    job_digest: str = ""
    score: float = 0
    max_score: float = 0
    levels: dict[str, str] = {}  # passed, failed or skipped


@dataclass
class Workspace:
    """A folder made by `mrdojo init`, a clone of the kit, or any folder with job files in it."""

    root: Path

    @classmethod
    def around(cls, start: Path) -> Self:
        return cls(root_around(start))

    @cached_property
    def course(self) -> Course:
        return course_here(None, self.root)

    def settings(self) -> "Settings":
        from mrdojo.checks.settings import settings_for

        return settings_for(self.course)

    def job_of(self, challenge: Challenge) -> Path:
        usual = self.root / "challenges" / challenge.name / challenge.starter.name
        loose = self.root / challenge.starter.name
        return loose if loose.is_file() and not usual.is_file() else usual

    def request(self, challenge: Challenge, job: Path | None = None) -> "CheckRequest":
        from mrdojo.checks.settings import CheckRequest

        copy = self.root / "challenges" / challenge.name
        tests = copy if (copy / challenge.tests.name).is_file() else challenge.folder
        script = (job or self.job_of(challenge)).absolute()
        return CheckRequest(challenge, tests, script, self.course.points_for(challenge))

    def requests(self, names: tuple[str, ...], job: Path | None) -> "list[CheckRequest]":
        """What `check` was asked for."""
        chosen = self.course.find(names)
        if job:
            if not job.is_file():
                raise UserError(f"{job}: no such job file")
            if len(chosen) > 1:
                raise UserError("--job checks one challenge; name only one")
            return [self.request(chosen[0] if chosen else self._named_like(job), job)]
        chosen = chosen or [c for c in self.course.chosen if self.job_of(c).is_file()]
        if not any(self.job_of(challenge).is_file() for challenge in chosen):
            what = self.job_of(chosen[0]) if chosen else self.root
            raise UserError(
                f"{what}: no job to check. Make a workspace with `mrdojo init DIR` and work "
                "inside it, or name a file with --job"
            )
        return [self.request(challenge) for challenge in chosen]

    def _named_like(self, job: Path) -> Challenge:
        for name in (job.stem, job.absolute().parent.name):
            with suppress(UserError):
                return challenges.find(name, self.course.available)
        raise UserError(f"{job}: say which challenge this is for: mrdojo check ID --job FILE")

    # Progress

    def progress(self, challenge: Challenge) -> Progress:
        path = self._progress_file(challenge)
        try:
            progress = msgspec.json.decode(path.read_bytes(), type=Progress)
        except (OSError, ValueError):
            return Progress()
        if progress.format > FORMAT:
            raise UserError(f"{path}: written by a newer mrdojo; upgrade to use this workspace")
        return progress

    def save_progress(self, challenge: Challenge, progress: Progress) -> None:
        with suppress(OSError, UserError):  # A read-only folder can still be checked.
            save(self._progress_file(challenge), msgspec.json.encode(progress))

    def note_result(self, result: "ChallengeResult") -> None:
        if result.status in ("grader-error", "missing"):
            return
        challenge = self.course.find([result.challenge])[0]
        progress = self.progress(challenge)
        progress.job_digest = self.digest(challenge)
        progress.score, progress.max_score = result.score, result.max_score
        progress.levels = {level: result.status_of(level) for level in result.levels}
        self.save_progress(challenge, progress)

    def take_hint(self, challenge: Challenge) -> list[str]:
        """The hints that have been seen, and one more."""
        progress = self.progress(challenge)
        progress.hints_seen = min(progress.hints_seen + 1, len(challenge.manifest.hints))
        self.save_progress(challenge, progress)
        return challenge.manifest.hints[: progress.hints_seen]

    def digest(self, challenge: Challenge) -> str:
        job = self.job_of(challenge)
        return hashlib.sha256(job.read_bytes()).hexdigest() if job.is_file() else ""

    def next_challenge(self) -> Challenge | None:
        """The first that does not have full marks yet."""
        for challenge in self.course.chosen:
            progress = self.progress(challenge)
            if not 0 < progress.score == progress.max_score:
                return challenge
        return None

    def _progress_file(self, challenge: Challenge) -> Path:
        return self.root / STATE_FOLDER / f"{challenge.name}.json"
