"""For `mrdojo lookup`: the lines that hold a term."""

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer
from mrdojo.explore.lookup import Output
from mrdojo.explore.postings import answer_with_lines

SHAPE = shapes.INDEX_ENTRY


def answer(term: str, entry: list, output: Output) -> Answer:
    df, postings = entry
    sample = [(key, value[1]) for key, value in output.sample if SHAPE.fits(value)]
    found = answer_with_lines(term, postings, sample, output)
    if df != len(postings) and not found.doubt:
        found.doubt = f"The df is {df}, but there are {len(postings)} postings."
    return found
