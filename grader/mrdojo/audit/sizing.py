"""Decides how much of the input there is time for, by running ever larger samples."""

from mrdojo.audit.oracle import Oracle
from mrdojo.audit.sampling import Sampler
from mrdojo.catalog.cases import Case
from mrdojo.judge.judge import InvalidCase

FIRST_BYTES, MOST_BYTES, GROWTH = 60_000, 64_000_000, 12
# One run may take this share of the audit's time.
SHARE_FOR_ONE_RUN = 1 / 20


def largest_case(oracle: Oracle, sampler: Sampler) -> Case:
    """The whole input, or a sample. Raises Crashed or OutOfTime if the job cannot run on it."""
    clock = sampler.clock
    clock.begin("running the job as a laptop would")
    size, most = FIRST_BYTES, min(sampler.size, MOST_BYTES)
    while size < most:
        case, started = sampler.stretches(size), clock.elapsed
        try:
            oracle.answer(case)
        except InvalidCase:
            size *= GROWTH  # It may need lines that so small a sample lacks.
            continue
        room = SHARE_FOR_ONE_RUN * clock.seconds / (clock.elapsed - started + 0.001)
        if size * min(2 * room, 2 * GROWTH) >= most:
            size = most  # To see all of the input is worth some of the later schedules.
        elif room > 2:  # Much of a short run is its start, so the guess may be far too low.
            size = int(size * min(room, GROWTH))
        else:
            most = size = int(size * max(room, 0.1))
    if most < sampler.size:
        clock.begin("choosing a sample of the input")
    case = sampler.sample(most)
    clock.begin("running the job as a laptop would")
    oracle.find_a_run_that_works(case)
    return case
