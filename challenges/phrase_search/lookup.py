"""For `mrdojo lookup`: the lines that hold a phrase. This serves postings with weights too."""

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer
from mrdojo.explore.lookup import Output
from mrdojo.explore.postings import answer_with_lines

SHAPE = shapes.WEIGHTS  # A number of occurrences fits where a weight does.


def answer(phrase: str, postings: list, output: Output) -> Answer:
    sample = [(key, value) for key, value in output.sample if SHAPE.fits(value)]
    return answer_with_lines(phrase, postings, sample, output)
