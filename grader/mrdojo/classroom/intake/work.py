"""Everything that one student handed in, sorted into jobs and files that were passed over."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.bundles import Bundle, bundle
from mrdojo.classroom.intake.choosing import candidates, chosen_by, the_one_job
from mrdojo.classroom.intake.doubts import doubts_about, why_passed_over
from mrdojo.classroom.intake.files import File
from mrdojo.classroom.intake.layouts import Sender
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import KnownJobs, is_boilerplate
from mrdojo.classroom.intake.records import Choice, Student, Submitted, Unmatched, listed
from mrdojo.classroom.intake.timestamps import is_timestamp, time_in
from mrdojo.escaping import printable

_BAD_TIME = "is not a time with a known zone, so lateness cannot be judged"
_WORKSPACE_JOB = re.compile(r"\bchallenges/(?P<name>\w+)/(?P=name)\.py$")
_WORKSPACE_FILE = re.compile(
    r"\b(challenges/(\w+/)?(README\.md|model\.py|plot\.py)"
    r"|docs/\w+\.md|data/[\w-]+\.(txt|[ct]sv)(\.gz)?)$"
)


class Work:
    def __init__(
        self,
        sender: Sender,
        files: list[File],
        known: KnownJobs,
        choices: Iterable[Choice],
        due: datetime | None,
    ) -> None:
        self._sender = sender
        self._known = known
        self._current = [file for file in files if not file.overwritten]
        self._chosen: dict[str, list[File]] = {}
        # A choice for one challenge overrides a choice for all of them.
        for choice in sorted(choices, key=lambda choice: choice.challenge):
            self._chosen |= chosen_by(choice, self._current, known)

        self._timestamps: list[File] = []
        if sender.platform == "nbgrader":
            self._timestamps = [f for f in files if is_timestamp(f, sender.uploads[0].item.origin)]
            self._drop_what_notebooks_rewrite()
        self._times = {file.place[0]: time_in(file.text, due) for file in self._timestamps}

        self._used = set(self._timestamps)
        self._jobs: dict[str, Bundle] = {}
        self._problems: dict[str, str] = {}
        for challenge in known.starters:
            try:
                self._find_job(challenge)
            except Unusable as problem:
                self._problems[challenge] = str(problem)
        # An identical copy of a file that is used adds nothing to it.
        used = {file.digest for file in self._used if file.stored and not file.is_empty}
        unused = [file for file in files if file not in self._used and file.digest not in used]
        self._passed_over = [file for file in unused if not _was_handed_out(file, known)]

    def student(self, folder: Path) -> Student:
        """The student, with each job copied to a folder of its own in `folder`."""
        jobs, problems = {}, dict(self._problems)
        for challenge in self._known.starters:
            try:
                if challenge not in problems and (job := self._submitted(challenge, folder)):
                    jobs[challenge] = job
            except Unusable as problem:
                problems[challenge] = str(problem)
        return Student(
            id=self._sender.id,
            name=self._sender.name,
            platform=self._sender.platform,
            platform_id=self._sender.platform_id,
            late=any(upload.late for upload in self._sender.uploads),
            submitted_at=max(filter(None, self._times.values()), default=self._sender.submitted_at),
            jobs=jobs,
            problems={challenge: printable(problem) for challenge, problem in problems.items()},
            email=self._sender.email,
            upload_id=str(max(upload.number for upload in self._sender.uploads) or ""),
        )

    def unmatched(self) -> list[Unmatched]:
        """The files that the instructor may want to look at."""
        reasons = {
            file.origin: why_passed_over(file)
            for file in self._passed_over
            if _is_worth_listing(file)
        }
        reasons |= {f.origin: _BAD_TIME for f in self._timestamps if not self._times[f.place[0]]}
        return [Unmatched(path, reasons[path], self._sender.id) for path in sorted(reasons)]

    def _find_job(self, challenge: str) -> None:
        found = self._chosen.get(challenge) or candidates(challenge, self._current, self._known)
        self._used.update(found)
        if len(found) > limits.COPIES_OF_A_JOB:
            raise Unusable(f"more than {limits.COPIES_OF_A_JOB} files could be the job")
        canvas = self._sender.platform == "canvas"
        copies = [
            bundle(file, challenge, self._current, self._known, canvas)
            for file in sorted(found, key=lambda file: self._preference(file, challenge))
        ]
        for copy in copies:
            self._used.update(copy.helpers())
        if copies:
            self._jobs[challenge] = the_one_job(copies)

    def _submitted(self, challenge: str, folder: Path) -> Submitted | None:
        job = self._jobs.get(challenge)
        doubts = []
        if challenge not in self._chosen:
            doubts = doubts_about(challenge, job, self._passed_over, self._known)
        if doubts and not job:
            raise Unusable(f"no job for {challenge} was found, but {listed(doubts)}")
        if not job:
            return None
        if doubts and self._known.is_starter(job.file.text):
            raise Unusable(f"{job.file.origin} is the untouched starter, but {listed(doubts)}")
        assignment = self._assignment(job.file)
        return Submitted(
            job=job.write(folder / challenge),
            origin=job.file.origin,
            assignment=assignment,
            submitted_at=self._times.get(assignment or "", self._sender.submitted_at),
            late=job.file.late,
            doubts=tuple(doubts),
        )

    def _preference(self, file: File, challenge: str) -> tuple[bool, bool, datetime, int]:
        """Of identical copies: the one in the challenge's own assignment, then the earliest."""
        assignment = self._assignment(file) or ""
        elsewhere = self._known.of_folder(assignment) != challenge
        time = self._times.get(assignment) or datetime.max.replace(tzinfo=UTC)
        return elsewhere, file.late, time, len(file.place)

    def _assignment(self, file: File) -> str | None:
        return file.place[0] if self._sender.platform == "nbgrader" and file.place[1:] else None

    def _drop_what_notebooks_rewrite(self) -> None:
        """nbgrader collects the files that a notebook wrote, which may be older than its cells."""
        rewritten = {
            file.place
            for file in self._current
            if file.is_from_notebook and not self._known.is_starter(file.text)
        }
        self._current = [
            file for file in self._current if file.is_from_notebook or file.place not in rewritten
        ]


def _was_handed_out(file: File, known: KnownJobs) -> bool:
    """Whether it is a starter, a workspace's own file, or a job for another course's challenge."""
    path = "/".join(file.place)
    if match := _WORKSPACE_JOB.search(path):
        if not known.of_folder(match["name"]):
            return True
    elif _WORKSPACE_FILE.search(path) and not file.is_job:
        return True
    return known.is_starter(file.text)


def _is_worth_listing(file: File) -> bool:
    if file.is_job:
        return not file.overwritten
    return not (file.is_from_notebook or is_boilerplate(file.name))
