"""One job against one challenge's model: run a case, and see whether the answer is right."""

from dataclasses import dataclass, field
from pathlib import Path

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import MANIFEST, Challenge
from mrdojo.checks.comparing import Answer, Comparison, compare
from mrdojo.engine.jobs.sources import JobTooLarge, job_files
from mrdojo.engine.messages import Failure, Probes
from mrdojo.engine.results import Run
from mrdojo.engine.runners.graded import GradedJob
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule

NO_MAIN = "NoMainGuard"
SHADOWED = "ShadowedModule"
LAPTOP = Schedule()
UNWATCHED = Probes()


@dataclass
class JudgedRun:
    case: Case
    schedule: Schedule
    answer: Answer
    run: Run
    comparison: Comparison = field(default_factory=Comparison)

    @property
    def passed(self) -> bool:
        return not self.run.failure and self.comparison.matches


class Judge:
    def __init__(
        self, challenge: Challenge, script: Path, workers: WorkerPool, seconds: float
    ) -> None:
        self.challenge = challenge
        self.model = challenge.module("model")
        self.files: dict[str, bytes] = {}
        self.obstacle: Failure | None = None
        beside_the_model = (script.parent / MANIFEST).exists()
        try:
            self.files = job_files(script, frozenset(["model.py"] * beside_the_model))
        except JobTooLarge as error:
            self.obstacle = Failure("limit", str(error))
        if (script.parent / "mrjob.py").exists():
            message = "A file named mrjob.py lies in the job's folder, and hides the real mrjob."
            self.obstacle = Failure("usage", message, SHADOWED)
        self.job = GradedJob(script.name, self.files, workers, seconds)

    def solve(self, case: Case) -> Answer:
        return Answer(dict(self.model.solve(case)))

    def run(
        self,
        case: Case,
        schedule: Schedule = LAPTOP,
        probes: Probes = UNWATCHED,
        task_seconds: float | None = None,
    ) -> Run:
        if self.obstacle:
            return Run(failure=self.obstacle)
        inputs = case.inputs()
        plan = self.job.plan(inputs).plan
        if plan and not plan.has_main:
            message = "The file never calls run() on its job class, so running it does nothing."
            return Run(failure=Failure("usage", message, NO_MAIN))
        return self.job.run(inputs, schedule, probes, task_seconds)

    def attempt(
        self,
        case: Case,
        schedule: Schedule = LAPTOP,
        probes: Probes = UNWATCHED,
        answer: Answer | None = None,
        task_seconds: float | None = None,
    ) -> JudgedRun:
        answer = answer or self.solve(case)
        run = self.run(case, schedule, probes, task_seconds)
        if run.failure:
            return JudgedRun(case, schedule, answer, run)
        output = b"".join(piece.data for piece in run.output)
        return JudgedRun(case, schedule, answer, run, compare(answer, output))

    def essential(self, case: Case, schedule: Schedule) -> Schedule:
        """The schedule without the choices that cannot touch this job."""
        plan = None if self.obstacle else self.job.plan(case.inputs()).plan
        if plan and not any(step.has_combiner for step in plan.steps):
            schedule = schedule.without("combiner")
        if not case.side_files and all(name.endswith(".py") for name in self.files):
            schedule = schedule.without("declared_files_only")
        random_choices = schedule.order == "shuffled" or schedule.combiner in ("partial", "nested")
        return schedule if random_choices else schedule.without("seed")
