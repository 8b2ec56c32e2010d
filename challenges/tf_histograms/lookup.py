"""For `mrdojo lookup`: a term's histogram, as bars."""

from collections import Counter

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer, lines_phrase, times_phrase
from mrdojo.explore.lookup import Output
from mrdojo.explore.postings import fit_the_text
from mrdojo.job import words

SHAPE = shapes.HISTOGRAM
LIKELY_LOWEST_TF = 3
LIKELY_HIGHEST_TF = 500
BAR_CHARACTERS = 40


def recognises(output: Output) -> bool:
    """Postings are pairs of numbers too, so the shape alone does not tell."""
    if output.has_phrases or not all(SHAPE.fits(value) for _, value in output.sample):
        return False
    if fit_the_text(output.sample, output):
        return False
    # Unlike docnos, tfs nearly always start small and stay small. If not, the text decides.
    tfs = [tf for _, histogram in output.sample for tf, _ in histogram]
    if min(tfs) <= LIKELY_LOWEST_TF and max(tfs) <= LIKELY_HIGHEST_TF:
        return True
    term, histogram = output.sample[0]
    lines_by_tf = Counter(words(line).count(term) for _, line in output.text.documents())
    del lines_by_tf[0]
    return lines_by_tf == dict(histogram)


def answer(term: str, histogram: list, output: Output) -> Answer:
    most = max(lines for _, lines in histogram)
    rows = []
    for tf, lines in histogram:
        bar = "█" * max(1, BAR_CHARACTERS * lines // most)
        rows.append(f"{times_phrase(tf):>8}  {bar} {lines_phrase(lines)}")
    occurrences = sum(tf * lines for tf, lines in histogram)
    all_lines = sum(lines for _, lines in histogram)
    return Answer(term, f"{times_phrase(occurrences)}, in {lines_phrase(all_lines)}", rows)
