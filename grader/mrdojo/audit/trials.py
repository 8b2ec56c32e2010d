"""The schedules that an audit tries. Each changes much at once, and the shrinker sorts that out."""

from dataclasses import replace

from mrdojo.catalog.cases import Case, as_bytes, as_text, lines_of, text_of
from mrdojo.engine.schedule import EACH_LINE, Schedule
from mrdojo.judge.judge import Judge, JudgedRun

HASH_SEEDS = 4
CLUSTER = Schedule(isolated=True, declared_files_only=True, mixed_hashes=True)
# The likeliest to show a fault come first, in case the time runs out. A combiner that is a script
# is started for each pair of a map task and a reducer, so no schedule has many of both.
ON_THE_INPUT = [
    replace(CLUSTER, splits=7, reducers=3, order="reversed", combiner="skipped", seed=1),
    replace(CLUSTER, splits=2, reducers=2, order="shuffled", combiner="nested", seed=2),
    replace(CLUSTER, order="reversed", seed=4),
    replace(CLUSTER, splits=19, order="shuffled", combiner="partial", seed=5),
    replace(CLUSTER, reducers=11, combiner="twice", seed=3),
]
# In a large input, a mean of means is nearly right. In a few lines it is far off.
ON_A_FEW_LINES = [
    replace(CLUSTER, splits=EACH_LINE, seed=6),
    replace(CLUSTER, splits=2, order="shuffled", combiner="nested", seed=8),
    replace(CLUSTER, order="reversed", combiner="partial", seed=7),
]
ON_LINES_TWICE = replace(CLUSTER, order="shuffled", combiner="nested", seed=9)
# So many reducers that some get no keys.
WITH_IDLE_REDUCERS = [replace(CLUSTER, reducers=count, combiner="skipped") for count in (17, 150)]
PILES = 7
IN_PILES = Schedule(splits=PILES, isolated=True, seed=10)  # It goes with lines that are dealt out.


def for_files(schedule: Schedule, case: Case) -> Schedule:
    """A schedule's splits are for each file, so many files need fewer."""
    if schedule.splits <= 2:
        return schedule
    return replace(schedule, splits=max(2, schedule.splits // len(case.files)))


def run(judge: Judge, case: Case, schedule: Schedule) -> JudgedRun:
    if schedule != IN_PILES:
        return judge.run(case, schedule)
    dealt = judge.run(_dealt_out(case), for_files(schedule, case), answer=judge.right_answer(case))
    return replace(dealt, case=case, schedule=schedule)


def with_lines_twice(case: Case) -> Case:
    """Every key then meets itself, however seldom keys meet in the real input. A header stays."""
    files = {}
    for name, text in case.files.items():
        lines = lines_of(text)
        files[name] = text_of(lines + lines[1:])
    return replace(case, files=files)


def _dealt_out(case: Case) -> Case:
    """Each file's lines dealt into piles like cards, so that no neighbours stay together.

    A job that is right wherever its input is split cannot tell. So this tries a cut after every
    line, without the cost of a task for each.
    """
    files = {}
    for name, text in case.files.items():
        lines = as_bytes(text).splitlines()
        dealt = [line + b"\n" for pile in range(PILES) for line in lines[pile::PILES]]
        files[name] = as_text(b"".join(dealt))
    return replace(case, files=files)
