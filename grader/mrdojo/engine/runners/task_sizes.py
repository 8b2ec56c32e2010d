"""How many tasks a step gets: as many as a schedule says, or as many as suit its input."""

from math import ceil

from mrdojo.engine.schedule import EACH_LINE

MIN_SPLIT_BYTES = 128 << 10
MAX_SPLIT_BYTES = 32 << 20
# A reducer holds up to one block from every map task.
MERGE_HEADS_BYTES = 8 << 20
# A later step's input has many more lines than the first's, so EACH_LINE stops here.
MAX_LATER_SPLITS = 5
THOROUGH_ROUNDS = 2


def busy_cores(sizes: list[int], cores: int) -> int:
    """How many cores files of these sizes can keep busy. That is also the number of reducers."""
    return max(1, min(cores, sum(sizes) // MIN_SPLIT_BYTES))


def splits_by_size(sizes: list[int], cores: int, at_least: int = 1) -> list[int]:
    """How many splits each file gets, so that every core has the same number of map tasks."""
    total = max(sum(sizes), 1)
    count = max(at_least, busy_cores(sizes, cores) * ceil(total / (cores * MAX_SPLIT_BYTES)))
    return [max(1, round(count * size / total)) for size in sizes]


def later_splits(first_splits: int, files: int) -> int:
    """How many splits a schedule gives each part file that an earlier step wrote."""
    count = MAX_LATER_SPLITS if first_splits == EACH_LINE else min(first_splits, MAX_LATER_SPLITS)
    return 1 if count == 1 else max(2, count // max(files, 1))


def is_routine(round_number: int, sizes: list[int]) -> bool:
    """Whether a step is small, and its code has already met the whole schedule in earlier rounds.

    Starting tasks would be most of its cost, so it gets at most two splits and no new processes.
    """
    return round_number > THOROUGH_ROUNDS and sum(sizes) < MIN_SPLIT_BYTES


def block_bytes_for(map_tasks: int) -> int:
    return min(max(MERGE_HEADS_BYTES // max(map_tasks, 1), 4 << 10), 128 << 10)
