"""The terms that stand out most in one line, and how weight depends on rarity."""

from typing import Any

from matplotlib.figure import Figure

from mrdojo.catalog.datasets import speech_at
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.WEIGHTS, records)
    best = {term: max(postings, key=lambda pair: pair[1]) for term, postings in records.items()}
    peaks = {term: weight for term, (_, weight) in best.items()}
    dfs = {term: len(postings) for term, postings in records.items()}
    top = charts.ranked(peaks, view.top)
    finding = (
        f"{counted(len(records), 'term')}. "
        "A term weighs most where it is repeated in one line and rare in the others."
    )
    charts.headline(figure, "Tf-idf weights", finding, charts.height_for(len(top)))
    heaviest, terms = figure.subplots(1, 2)

    places = [(term, docno) for term, postings in records.items() for docno, _ in postings]
    has_speeches = view.corpus.has_speeches_for(places)
    docnos = [best[term][0] for term, _ in top]
    notes = [str(speech_at(docno)) if has_speeches else f"docno {docno}" for docno in docnos]
    charts.ranked_bars(heaviest, top, notes=notes)
    heaviest.set_title("The heaviest terms, each in its best line")

    charts.dots(terms, {(dfs[term], weight) for term, weight in peaks.items()}, alpha=0.45)
    [(commonest, most_lines)] = charts.ranked(dfs, 1)
    for term in dict.fromkeys([*dict(top[:2]), commonest]):
        charts.name_point(terms, term, dfs[term], peaks[term])
    charts.logarithmic(terms, x=most_lines * 1.5)
    terms.set(title="Every term", xlabel="lines with the term (df)", ylabel="highest weight")
    terms.set_ylim(0, 1.08 * (top[0][1] or 1))
