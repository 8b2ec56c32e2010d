"""For a challenge's lookup.py: docnos shown with their lines, and checked against those lines."""

from collections.abc import Iterable, Sequence

from mrdojo.job import words
from mrdojo.outputs.answers import Answer, Hit, lines_phrase, times_phrase
from mrdojo.outputs.lookup import Output

SAMPLED_POSTINGS = 5  # of each term

# [docno, amount] pairs. An amount is an int for occurrences, and a float for a weight.
Postings = Sequence[tuple[int, float]]


def fit_the_text(sample: Iterable[tuple[str, Postings]], output: Output) -> bool:
    """Whether most of these postings name a line that has their term. A few may be wrong."""
    right = wrong = 0
    for term, postings in sample:
        for docno, _ in postings[:SAMPLED_POSTINGS]:
            if _occurrences(term, output.lines.get(docno, "")):
                right += 1
            else:
                wrong += 1
    return right > wrong


def answer_with_lines(
    term: str, postings: Postings, sample: Iterable[tuple[str, Postings]], output: Output
) -> Answer:
    """A term's postings, with their lines if the output's `sample` of postings fits the text."""
    summary = f"in {lines_phrase(len(postings))}"
    if all(isinstance(amount, int) for _, amount in postings):
        total = sum(int(amount) for _, amount in postings)
        summary = f"{times_phrase(total)}, {summary}"
    if not fit_the_text(sample, output):
        doubt = f"The docnos do not fit {output.text.name}. Name the job's input with --text."
        return Answer(term, summary, [Hit(docno, amount) for docno, amount in postings], doubt)
    return Answer(term, summary, [_hit(term, docno, amount, output) for docno, amount in postings])


def _hit(term: str, docno: int, amount: float, output: Output) -> Hit:
    line = output.lines.get(docno)
    if line is None:
        return Hit(docno, amount, doubt="no line of the text starts here")
    actual = _occurrences(term, line)
    hit = Hit(docno, amount, line)
    if actual:
        hit.section = output.text.section_name_at(docno)
    if not actual or (isinstance(amount, int) and amount != actual):
        hit.doubt = f"the line has {actual}"
    return hit


def _occurrences(term: str, line: str) -> int:
    """How often a line has a term's words in a row. Overlaps count."""
    sought, found = words(term), words(line)
    return sum(found[start : start + len(sought)] == sought for start in range(len(found)))
