"""For `mrdojo lookup`: how far a word is from the start."""

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer
from mrdojo.explore.lookup import Output

SHAPE = shapes.STEPS


def recognises(output: Output) -> bool:
    """One word has 0 steps, and no number of steps is skipped."""
    words_at = output.keys_by_count
    return words_at[0] == 1 and sorted(words_at) == list(range(len(words_at)))


def answer(word: str, steps: int, output: Output) -> Answer:
    if steps == 0:
        return Answer(word, "the start")
    distance = "1 step" if steps == 1 else f"{steps:,} steps"
    return Answer(word, f"{distance} from the start")
