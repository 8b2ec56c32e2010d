"""The job as its own oracle: what it gives on a laptop is what every other schedule must give."""

import re
from dataclasses import replace

from mrdojo.audit.job import AuditedJob
from mrdojo.audit.matching import Leniency
from mrdojo.catalog.cases import Case
from mrdojo.catalog.inputs import KINDS
from mrdojo.engine.results import Run
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.compare import Answer
from mrdojo.judge.judge import LAPTOP, InvalidCase, Judge, JudgedRun

ANSWERS_KEPT = 4
FAR = 10**11  # the first docno of 12 digits, which is 100 GB into an input
OTHER_SEEDS = (201, 202, 203)


class Crashed(InvalidCase):
    def __init__(self, run: Run) -> None:
        self.run = run


class Oracle:
    def __init__(self, job: AuditedJob) -> None:
        self.job = job
        self.schedule: Schedule = LAPTOP
        self.leniency = Leniency(job.clock, any_order=True)
        self.latest = Run()  # on the laptop's schedule
        self._answers: dict[object, Answer] = {}

    def judge(self, any_order: bool = True) -> Judge:
        leniency = replace(self.leniency, any_order=any_order)
        return Judge(self.job, self.answer, KINDS[None], leniency.compare)

    def answer(self, case: Case) -> Answer:
        if not case.size:
            raise InvalidCase
        known = self._answers.pop(case.identity, None)
        known = known or self.leniency.answer_of(self.output(case))
        self._answers[case.identity] = known
        if len(self._answers) > ANSWERS_KEPT:
            del self._answers[next(iter(self._answers))]  # The one that was used longest ago.
        return known

    def find_a_run_that_works(self, case: Case) -> None:
        """If the laptop's run crashes, another that a user may have tried takes its place."""
        job, first_crash = self.job, None
        choices = [
            (job, LAPTOP),
            (job, Schedule(combiner="skipped")),
            (replace(job, stage=replace(job.stage, has_all_nearby_files=True)), LAPTOP),
            (replace(job, may_share=False), LAPTOP),
        ]
        for choice in choices:
            self.job, self.schedule = choice
            try:
                self.answer(case)
                return
            except Crashed as crash:
                first_crash = first_crash or crash
        assert first_crash
        raise first_crash

    def allow_for_chance(self) -> None:
        """Overlook stamps from now on or, if that was not enough, any difference at all."""
        self.leniency = replace(self.leniency, stamps=True, everything=self.leniency.stamps)
        self._answers.clear()

    def output(self, case: Case, seed: int = 0, job: AuditedJob | None = None) -> bytes:
        """The laptop's output. A case with long docnos is moved to where all are equally long."""
        distance = (1 + seed % 7) * FAR if case.first_docno else 0
        moved = replace(case, first_docno=case.first_docno + distance)
        run = (job or self.job).run(moved.inputs(), replace(self.schedule, seed=seed))
        if run.failure:
            raise Crashed(run)
        self.latest = run
        output = b"".join(piece.data for piece in run.output)

        def moved_back(number: re.Match[bytes]) -> bytes:
            is_docno = 0 <= int(number[0]) - moved.first_docno <= 4 * case.size
            return b"%d" % (int(number[0]) - distance) if is_docno else number[0]

        return re.sub(rb"\b\d{12}\b", moved_back, output) if distance else output

    def is_by_chance(self, judge: Judge, judged: JudgedRun, repeats: int) -> bool:
        """Whether the laptop's own answer changes with the time, or with random numbers."""
        jobs = [self.job] * repeats
        if self.job.reseeded != self.job:
            jobs.append(self.job.reseeded)
        for seed, job in enumerate(jobs, 100):
            try:
                if not judge.compare(judged.answer, self.output(judged.case, seed, job)).matches:
                    return True
            except Crashed:
                if job is self.job:
                    return True
        return False

    def was_unlucky(self, judge: Judge, judged: JudgedRun) -> bool:
        """Whether a difference goes away with other random numbers, as a rare random pick does."""
        schedule = judged.schedule
        seed_has_other_uses = schedule.order == "shuffled" or schedule.mixed_hashes
        if seed_has_other_uses or schedule.combiner in ("partial", "nested"):
            return False
        other = replace(judge, job=self.job.reseeded)
        return all(
            other.run(judged.case, replace(schedule, seed=seed), answer=judged.answer).passed
            for seed in OTHER_SEEDS
        )
