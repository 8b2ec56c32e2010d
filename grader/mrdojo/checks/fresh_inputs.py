"""Fresh inputs, which only `grade` has. They tell a job that works from one that remembers.

A mark is made from the public inputs alone, so that `check` and `grade` agree whatever the secret
seed is. A fresh input can take a mark away only when the job fails on so many that luck plays no
part. Nothing of a fresh input is ever shown.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from random import Random

from mrdojo.catalog.cases import Case
from mrdojo.checks.fixture.answers import PUBLIC_SEED, AnswerChecks
from mrdojo.judge.findings import CheckFailed, Finding

DIAGNOSIS = "only-public-inputs"
# A job that passes a check on one seed in twenty is as good as sure to pass on one of these.
FRESH_SEEDS = 200
MOST_RUNAWAYS = 12  # Each takes seconds.
# A job that is right on one tiny input in 60 is as good as sure to be right on one in 1,200.
PUBLIC_TINY_CASES, FRESH_TINY_CASES = 60, 1200
# Their numbers of lines. In some challenges, it takes several lines to make one record.
TINY_SIZES = ((1, 2), (3, 4), (6, 8), (20, 60))


def confirm(job: AnswerChecks, title: str, passes: Callable[[], bool]) -> None:
    """Run a test that has passed again, with one secret seed after another until it passes."""
    secret, public_figure = job.context.settings.secret, job.figure
    if not (secret and job.has_used_seed):
        return
    try:
        for failures in range(FRESH_SEEDS):
            job.seed, job.figures_taken = f"{secret} {failures}", 0
            job.is_retrying = failures > 0
            if passes():
                if failures:
                    job.notes.append(
                        f'The check "{title}" failed on a fresh input, and passed on others. '
                        "That costs no marks, but the job has a fault that only rare inputs show."
                    )
                return
            if job.runaways >= MOST_RUNAWAYS:
                break
    finally:
        job.is_retrying = False
        job.seed, job.figure = PUBLIC_SEED, public_figure
        job.context.workers.reset()  # A job could keep a fresh line, and quote it later.
    message = "The job passes this check on its public inputs, and on none of many fresh ones."
    raise CheckFailed(Finding(message, DIAGNOSIS))


def solves_a_new_input(job: AnswerChecks) -> bool:
    """Whether the job is right on some generated input of a line or two, and on a fresh one."""
    public = job.remembered(
        "tiny cases", lambda: list(_tiny_cases(job, PUBLIC_SEED, PUBLIC_TINY_CASES))
    )
    if not _solves_one(job, public):
        return False
    if not (secret := job.context.settings.secret):
        return True
    seen = {case.identity for case in public}
    # They are made one at a time, since most jobs get the first one right.
    fresh = _tiny_cases(job, secret, FRESH_TINY_CASES)
    unseen = (case for case in fresh if case.identity not in seen)
    first = next(unseen, None)
    return first is None or _solves_one(job, chain([first], unseen))


def _tiny_cases(job: AnswerChecks, seed: str, count: int) -> Iterator[Case]:
    """Cases whose answer is not empty, since a job that does nothing gets the others right."""
    rng = Random(f"{seed} {job.challenge.id} tiny inputs")
    for sizes in TINY_SIZES:
        made = (job.model.generate(rng, sizes[number % 2]) for number in range(4 * count))
        has_any = False
        for case in islice(filter(job.expected, made), count):
            has_any = True
            yield case
        if has_any:
            return


def _solves_one(job: AnswerChecks, cases: Iterable[Case]) -> bool:
    runaways = 0
    for case in cases:
        judged = job.judge.run(case, job.simplest_schedule)
        runaways += judged.is_runaway
        if judged.passed or runaways == MOST_RUNAWAYS:
            return judged.passed
    return False
