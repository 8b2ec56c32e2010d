"""Which of a student's files is the job for each challenge, or why none can be."""

import re
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.bundles import Bundle, bundle
from mrdojo.classroom.intake.layouts import TIMESTAMP_FILE, Sender
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import JobNames, extension, is_boilerplate, job_file
from mrdojo.classroom.intake.records import Student, Submitted, Unmatched
from mrdojo.classroom.intake.staging import File, Staging
from mrdojo.escaping import printable

_NO_JOB = "has no %%writefile cell for a job, and no job class under a challenge's name"


class Work:
    """Everything that one student handed in."""

    def __init__(self, sender: Sender, staging: Staging, names: JobNames) -> None:
        self._sender = sender
        self._names = names
        self._files = staging.files
        self._idle_notebooks = staging.idle_notebooks
        self._accounted_for: set[File] = set()
        self._times: dict[str | None, datetime] = {}
        self._bad_times: list[Unmatched] = []
        if sender.platform == "nbgrader":
            self._drop_what_notebooks_rewrite()
            self._read_timestamps()

    def student(self, folder: Path) -> Student:
        """The student, with each job copied to a folder of its own in `folder`."""
        jobs, problems = {}, {}
        for challenge in self._names.challenges:
            try:
                if chosen := self._chosen(challenge):
                    jobs[challenge] = self._submitted(chosen, folder / Path(chosen.job_name).stem)
            except Unusable as problem:
                problems[challenge] = printable(str(problem))
        sender = self._sender
        late = any(upload.late for upload in sender.uploads)
        latest = max(self._times.values(), default=None)
        return Student(
            sender.id,
            sender.name,
            sender.platform,
            sender.platform_id,
            late,
            latest,
            jobs,
            problems,
        )

    def unmatched(self) -> list[Unmatched]:
        """The files that `student` found no use for."""
        ungraded = self._ungraded_folders()
        unused = [
            file
            for file in self._files
            if file not in self._accounted_for
            and not any(file.place[:depth] in ungraded for depth in range(len(file.place)))
        ]
        reasons = {
            file.origin: file.fault or "is not named after a challenge, and no job mentions it"
            for file in unused
            if not (file.from_writefile or is_boilerplate(file.name))
        }
        reasons |= {notebook.origin: _NO_JOB for notebook in self._idle_notebooks}
        return [Unmatched(*entry) for entry in sorted(reasons.items())] + self._bad_times

    def _chosen(self, challenge: str) -> Bundle | None:
        candidates = [
            file
            for file in self._files
            if not file.fault and self._names.of_file(file.name, ".py") == challenge
        ]
        faulty = [file for file in self._files if challenge in file.hides]
        self._accounted_for.update(candidates, faulty)
        if not candidates:
            faulty += [file for file in self._files if file.may_hide_any]
        if faulty:
            raise Unusable(f"{faulty[0].origin} {faulty[0].fault}")
        if not candidates:
            for notebook in self._idle_notebooks:
                if self._names.of_file(notebook.name, ".ipynb") == challenge:
                    cell = f"%%writefile {job_file(challenge)}"
                    raise Unusable(f"{notebook.origin} has no job class and no {cell} cell")
            return None
        if len(candidates) > limits.COPIES_OF_A_JOB:
            raise Unusable(f"more than {limits.COPIES_OF_A_JOB} files could be the job")
        canvas = self._sender.platform == "canvas"
        candidates.sort(key=lambda file: self._preference(file, challenge))
        bundles = [bundle(job, challenge, self._files, self._names, canvas) for job in candidates]
        for each in bundles:
            self._accounted_for.update(file for name in each.needed for file in each.beside[name])
        fullest = max(bundles, key=lambda each: len(each.contents()))
        if not all(each.contents() <= fullest.contents() for each in bundles):
            same_job = len({file.digest for file in candidates}) == 1
            what = "copies of the job have different helper files" if same_job else "jobs differ"
            origins = ", ".join(file.origin for file in candidates)
            raise Unusable(f"these {what}, so remove all but one: {origins}")
        return fullest

    def _preference(self, file: File, challenge: str) -> tuple[bool, bool, datetime, int]:
        """Of identical copies: the one in the challenge's own assignment, then the earliest."""
        assignment = self._assignment(file)
        elsewhere = self._names.of_folder(assignment or "") != challenge
        time = self._times.get(assignment, datetime.max.replace(tzinfo=UTC))
        return elsewhere, file.late, time, len(file.place)

    def _submitted(self, chosen: Bundle, folder: Path) -> Submitted:
        job = chosen.job
        try:
            copy = chosen.write(folder)
        except Unusable as fault:
            raise Unusable(f"{job.origin} {fault}") from None
        assignment = self._assignment(job)
        return Submitted(copy, job.origin, assignment, self._times.get(assignment), job.late)

    def _assignment(self, file: File) -> str | None:
        return file.place[0] if self._sender.platform == "nbgrader" and file.place[1:] else None

    def _ungraded_folders(self) -> set[tuple[str, ...]]:
        """A workspace's `challenges/<name>/` for each challenge that is not being graded."""
        return {
            file.place[:-1]
            for file in self._files
            if file.place[-3:] == ("challenges", Path(file.name).stem, file.name)
            and not self._names.of_folder(file.place[-2])
        }

    def _drop_what_notebooks_rewrite(self) -> None:
        """nbgrader collects the files that a notebook wrote, which may be older than its cells."""
        written = {file.place for file in self._files if file.from_writefile}
        written = {place for place in written if place[-1] != TIMESTAMP_FILE}
        self._files = [
            file
            for file in self._files
            if extension(file.container) == ".ipynb" or file.place not in written
        ]

    def _read_timestamps(self) -> None:
        for file in self._files:
            # One in a zip or from a cell is the student's own, not nbgrader's.
            collected = file.origin == "/".join((self._sender.uploads[0].item.origin, *file.place))
            if file.place[1:] == (TIMESTAMP_FILE,) and collected and file.stored:
                self._accounted_for.add(file)
                try:
                    self._times[file.place[0]] = _time(file.stored.read_text("utf-8-sig"))
                except (ValueError, KeyError, OSError, OverflowError):
                    reason = "is not a time with a known zone, so lateness cannot be judged"
                    self._bad_times.append(Unmatched(file.origin, reason))


def _time(timestamp: str) -> datetime:
    """An nbgrader timestamp, such as `2026-03-01 14:05:09.123456 UTC`. No zone means UTC."""
    text, _, zone = timestamp.strip().rpartition(" ")
    if not re.fullmatch(r"[A-Za-z][\w/]+", zone):
        text, zone = timestamp.strip(), "UTC"
    time = datetime.fromisoformat(re.sub(r" (?=[+-])", "", text))
    if time.tzinfo is None:
        time = time.replace(tzinfo=UTC if zone == "UTC" else ZoneInfo(zone))
    return time.astimezone(UTC)
