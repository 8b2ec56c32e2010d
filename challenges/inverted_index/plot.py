"""The longest postings lists, Zipf's law, and how the vocabulary grows through the text."""

from collections import Counter
from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mrdojo.catalog.datasets import speech_at
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted, percent


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.INDEX_ENTRY, records)
    dfs = {term: df for term, (df, _) in records.items()}
    totals = {term: sum(tf for _, tf in postings) for term, (_, postings) in records.items()}
    places = [(term, docno) for term, (_, postings) in records.items() for docno, _ in postings]
    lines = len({docno for _, docno in places})
    loners = sum(df == 1 for df in dfs.values())
    top = charts.ranked(dfs, view.top)
    finding = (
        f"{counted(len(records), 'term')} and {counted(len(places), 'posting')} "
        f"over {counted(lines, 'line')}. "
        f"{percent(loners, len(dfs))} of the terms are in one line only."
    )
    charts.headline(figure, "Inverted index", finding, charts.height_for(len(top)))
    panels = figure.subplot_mosaic("AB;AC", width_ratios=(2, 3))

    charts.ranked_bars(panels["A"], top, share_of=lines if view.shares else None)
    panels["A"].set_title(
        "Share of lines with the term" if view.shares else "Lines with the term (df)"
    )

    charts.zipf_curve(panels["B"], totals)
    panels["B"].set_title("Total tf against rank: Zipf's law")

    debuts = [min(docno for docno, _ in postings) for _, postings in records.values()]
    if view.corpus.has_speeches_for(places):
        draw_new_terms_by_speech(panels["C"], debuts)
    else:
        draw_growth(panels["C"], debuts)
    panels["C"].grid(axis="y")
    charts.whole_numbers(panels["C"].yaxis)


def draw_new_terms_by_speech(axes: Axes, debuts: list[int]) -> None:
    new_terms = Counter(map(speech_at, sorted(debuts)))
    years = [speech.year for speech in new_terms]
    axes.bar(years, list(new_terms.values()), width=3, color=charts.BLUE)
    # Every term of the first address is new, so the record among the later ones says more.
    for speech in sorted(list(new_terms)[1:], key=new_terms.__getitem__)[-1:]:
        charts.name_point(axes, str(speech), speech.year, new_terms[speech])
    most = max(new_terms.values())
    axes.set(title="Terms that no earlier address had used", xlabel="year", ylim=(0, most * 1.2))
    axes.locator_params(axis="x", integer=True)


def draw_growth(axes: Axes, debuts: list[int]) -> None:
    new_terms = Counter(sorted(debuts))
    growth = zip(new_terms, accumulate(new_terms.values()), strict=True)
    charts.curve(axes, [(0, 0), *growth], drawstyle="steps-post")
    axes.set(title="Distinct terms so far: Heaps' law", xlabel="docno")
    charts.whole_numbers(axes.xaxis)
