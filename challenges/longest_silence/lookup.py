"""For `mrdojo lookup`: the lines on each side of a word's longest silence."""

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer, Hit
from mrdojo.explore.lookup import Output
from mrdojo.explore.postings import fit_the_text
from mrdojo.job import words

SHAPE = shapes.GAP


def recognises(output: Output) -> bool:
    """Many outputs are pairs of numbers. In this one, the second is a line that has the word."""
    starts = [(word, [(value[1], 1)]) for word, value in output.sample if SHAPE.fits(value)]
    return fit_the_text(starts, output)


def answer(term: str, silence: list, output: Output) -> Answer:
    gap, start = silence
    hits = []
    for docno, line in output.text.lines_at({start, start + gap}).items():
        if times := words(line).count(term):
            hits.append(Hit(docno, times, line, output.text.section_name_at(docno)))
    found = Answer(term, f"unsaid for {gap:,} bytes", hits)
    if len(hits) < 2:
        found.doubt = f"The word should be on the lines {start} and {start + gap}, and is not."
    return found
