"""A class's marks: the records behind grades.csv, the sheet, the pages and the gradebook."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.results import ChallengeResult, Level
from mrdojo.classroom.intake import Intake, Student, Submitted
from mrdojo.engine.jobs.sources import MAX_CODE_BYTES, JobTooLarge, job_files

MISSING = "missing"
# These have no score, because the instructor has to look first.
NEEDS_REVIEW, GRADER_ERROR = "needs-review", "grader-error"
# These come from adjustments.csv.
OVERRIDDEN, EXCUSED = "overridden", "excused"


@dataclass(frozen=True)
class Lateness:
    """Whatever is not known is None: Canvas, for one, says that work is late but not when."""

    due: datetime | None = None  # with this student's extension
    handed_in: datetime | None = None
    late_by: timedelta | None = None
    days: int = 0  # the days that count; 0 if on time, or within the grace period
    percent: float = 0  # of the earned mark that is lost
    past_cutoff: bool = False


@dataclass
class Grade:
    """One student's mark for one challenge."""

    student: Student
    challenge: str
    max_score: float
    status: str = MISSING
    earned: float | None = 0  # before any late penalty or override
    levels: dict[Level, float] = field(default_factory=dict)
    lateness: Lateness = Lateness()
    override: float | None = None  # the instructor's score, which no penalty lowers
    note: str = ""  # from the instructor, for the student
    detail: str = ""  # why the mark is held; it names no other student
    same_as: str = ""
    result: ChallengeResult | None = None
    result_key: str = ""

    @property
    def work(self) -> Submitted | None:
        """The job. Its `origin` is the path of the file as it was handed in."""
        return self.student.jobs.get(self.challenge)

    def files(self) -> dict[str, bytes]:
        """What was graded, by name: the job first, then its helpers and data."""
        if not self.work:
            return {}
        try:
            return job_files(self.work.job)
        except JobTooLarge:
            return {self.work.job.name: self.work.job.read_bytes()[:MAX_CODE_BYTES]}

    @property
    def excused(self) -> bool:
        return self.status == EXCUSED

    @property
    def held(self) -> bool:
        return self.status in (NEEDS_REVIEW, GRADER_ERROR)

    @property
    def score(self) -> float | None:
        """The mark that counts, or None if it is held or excused."""
        if self.held or self.excused:
            return None
        if self.override is not None:
            return self.override
        if self.earned is None or not self.lateness.percent:
            return self.earned
        return round(self.earned * (1 - self.lateness.percent / 100), 2)

    @property
    def late(self) -> bool:
        return self.lateness.days > 0

    @property
    def penalty(self) -> float:
        """The points that were taken off for lateness."""
        if self.score is None or self.earned is None or self.override is not None:
            return 0
        return round(self.earned - self.score, 2)

    @property
    def diagnosis(self) -> str:
        failures = self.result.root_failures if self.result else []
        return next((check.diagnosis or "" for check in failures), "")

    def take(self, result: ChallengeResult) -> None:
        if result.status == GRADER_ERROR:
            self.hold(" ".join(result.notes), GRADER_ERROR)
            return
        self.result = result
        self.status, self.earned, self.levels = result.status, result.score, result.levels
        if self.work and (reason := self.work.reason_to_hold(result.score, result.max_score)):
            self.hold(reason)

    def hold(self, reason: str, status: str = NEEDS_REVIEW) -> None:
        self.status, self.detail = status, reason
        self.earned, self.levels = None, {}


@dataclass
class StudentMarks:
    """One student's marks for the whole assignment."""

    student: Student
    grades: list[Grade]  # in the order of the assignment's challenges
    name: str  # as the sheet has it, or else as the download does
    scaled: tuple[float, float] | None = None  # the total on the sheet's scale, and its maximum

    @property
    def why_no_total(self) -> str:
        """The one rule for the terminal, the sheet and the pages. Empty if there is a total."""
        if held := [grade.challenge for grade in self.grades if grade.held]:
            return f"the mark for {', '.join(held)} is held"
        if self.excused:
            return "excused"
        if all(grade.status in (MISSING, EXCUSED) for grade in self.grades):
            return "no job was handed in"
        return ""

    @property
    def excused(self) -> bool:
        return all(grade.excused for grade in self.grades)

    @property
    def total(self) -> float | None:
        if self.why_no_total:
            return None
        return round(sum(grade.score or 0 for grade in self.grades), 2)

    @property
    def maximum(self) -> float:
        """An excused challenge counts neither for the student nor against them."""
        return sum(grade.max_score for grade in self.grades if not grade.excused)


@dataclass
class ClassResults:
    challenges: list[Challenge]
    intake: Intake
    students: list[StudentMarks] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the instructor alone
    checked: int = 0  # jobs that were run this time

    @property
    def all_grades(self) -> list[Grade]:
        return [grade for marks in self.students for grade in marks.grades]
