"""For `mrdojo lookup`: a count, with its rank. This serves any output that is made of counts."""

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer, times_phrase
from mrdojo.explore.lookup import Output

SHAPE = shapes.COUNT


def recognises(output: Output) -> bool:
    """What is counted has occurred, so numbers that include 0 are something else."""
    return 0 not in output.keys_by_count


def answer(term: str, count: int, output: Output) -> Answer:
    ahead = sum(keys for other, keys in output.keys_by_count.items() if other > count)
    return Answer(term, f"{times_phrase(count)} (rank {ahead + 1:,} of {output.size:,})")
