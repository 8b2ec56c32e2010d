"""Many generated inputs, so that a job meets even the lines that a generator seldom makes.

They come from a public seed, so `check` and `grade` have the same ones. Each is a case of its own,
since lines may refer to one another, and a generator need not make more than 200 at a time.
"""

from collections.abc import Iterable
from itertools import cycle
from random import Random

from mrdojo.catalog.cases import Case, line_count
from mrdojo.checks.fixture.answers import AnswerChecks
from mrdojo.engine.runners.steps import ENDLESS_ROUNDS
from mrdojo.engine.schedule import Schedule
from mrdojo.errors import UserError
from mrdojo.judge.judge import LAPTOP, InvalidCase, JudgedRun

# Short inputs have the ties and empty answers that long ones lack.
SHORT_INPUTS = (1, 2, 3, 4, 5, 7, 9, 12) * 2
LONG_INPUTS, LONG_LINES = 40, 200
# The size to fall back on. `mrdojo selfcheck` makes sure that a generator can make it.
FEWER_LINES = 60
MOST_BYTES = 5_000_000  # of inputs and answers together
# Steps are what a check costs. A job that has run many stops once it has met enough lines, which
# miss a fault in one line of 500 about once in 3,000 times. One that has run far more stops anyway.
MANY_STEPS, ENOUGH_LINES, MOST_STEPS = 100, 4000, 3000


def many_cases(job: AnswerChecks) -> list[Case]:
    """The short inputs and then the long ones, with each of the model's sets of options."""

    def build(rng: Random) -> list[Case]:
        cases, size = [], 0
        for lines in (*SHORT_INPUTS, *[LONG_LINES] * LONG_INPUTS):
            case = _valid_case(job, rng, lines)
            if not case and lines > FEWER_LINES:
                case = _valid_case(job, rng, FEWER_LINES)
            if case:
                cases.append(case)
                size += case.size + job.answer_to(case).size
            if size > MOST_BYTES:
                break
        return cases

    return job.generated(build, "many inputs", public=True)


def half_of_the_long_cases(job: AnswerChecks) -> list[Case]:
    """For the hostile schedules, under which a run takes more tasks."""
    return many_cases(job)[len(SHORT_INPUTS) :: 2]


def _valid_case(job: AnswerChecks, rng: Random, lines: int) -> Case | None:
    """None if the generator fails, or makes an input that the model refuses."""
    try:
        case = job.model.generate(rng, lines).with_options(**rng.choice(job.model.variants))
        job.answer_to(case)
    except (UserError, InvalidCase):
        return None
    return case


def check_many(
    job: AnswerChecks, cases: list[Case], schedules: Iterable[Schedule] = (LAPTOP,)
) -> None:
    """Check each case under the next of the schedules. This uses up none of the job's tasks."""
    steps = lines = 0
    with job.counting_tasks_apart():
        for case, schedule in zip(cases, cycle(schedules)):
            judged = job.judged(case, schedule)
            job.small_cases.pop(case.identity, None)  # They are too many to run as edge cases.
            if not (judged.passed or _is_too_long_for_the_job(judged)):
                job.fail_on(judged)
            steps += len(judged.run.steps)
            lines += line_count(case)
            if steps > (MANY_STEPS if lines >= ENOUGH_LINES else MOST_STEPS):
                return


def _is_too_long_for_the_job(judged: JudgedRun) -> bool:
    """A long input, such as a chain, may take even a right job more rounds than are allowed."""
    failure = judged.run.failure
    is_out_of_rounds = bool(failure and failure.error_type == ENDLESS_ROUNDS)
    return judged.has_too_many_steps or (is_out_of_rounds and line_count(judged.case) > FEWER_LINES)
