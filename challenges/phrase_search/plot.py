"""Where each phrase occurs: by year in the inaugural addresses, by docno in any other text."""

from collections import Counter
from typing import Any

from matplotlib.figure import Figure

from mrdojo.catalog.datasets import speech_at, speeches
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted

STRETCHES = 60
SMALLEST_DOT, LARGEST_DOT = 10, 340


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.POSTINGS, records)
    totals = {phrase: sum(count for _, count in postings) for phrase, postings in records.items()}
    places = [(phrase, docno) for phrase, postings in records.items() for docno, _ in postings]
    by_year = view.corpus.has_speeches_for(places)
    last_docno = max(docno for _, docno in places)
    stretch = last_docno // STRETCHES + 1

    spread: dict[str, Counter[int]] = {}
    for phrase, _ in charts.ranked(totals, view.top):
        spread[phrase] = Counter()
        for docno, count in records[phrase]:
            spread[phrase][speech_at(docno).year if by_year else docno - docno % stretch] += count
    # Early phrases first, so that a change in fashion shows as a diagonal.
    order = sorted(spread, key=lambda p: sum(x * n for x, n in spread[p].items()) / totals[p])
    most = max(max(counts.values()) for counts in spread.values())

    finding = (
        f"The commonest {len(order)} of {counted(len(records), 'phrase')} found, early to late. "
        f"The largest dot is {counted(most, 'occurrence')} in one "
        + ("address." if by_year else f"stretch of {counted(stretch, 'byte')}.")
    )
    title = "Phrases across the years" if by_year else "Phrases through the text"
    charts.headline(figure, title, finding, charts.height_for(len(order)) + 0.5)
    timeline, bars = figure.subplots(1, 2, width_ratios=(5, 1))

    area_of_one = LARGEST_DOT / max(most, 6)
    for row, phrase in enumerate(order):
        xs = [float(x) for x in spread[phrase]]
        areas = [max(SMALLEST_DOT, area_of_one * count) for count in spread[phrase].values()]
        timeline.scatter(xs, [row] * len(xs), areas, color=charts.BLUE, alpha=0.7, linewidths=0)
    charts.name_rows(timeline, [charts.label(phrase) for phrase in order])
    timeline.grid()
    if by_year:
        timeline.set(xlabel="year", xlim=(speeches()[0].year - 5, speeches()[-1].year + 5))
    else:
        timeline.set(xlabel="docno", xlim=(-2.0 * stretch, last_docno + 2.0 * stretch))
        charts.whole_numbers(timeline.xaxis)

    share_of = sum(totals.values()) if view.shares else None
    charts.ranked_bars(bars, [(phrase, totals[phrase]) for phrase in order], share_of=share_of)
    bars.set(title="Share" if view.shares else "In all", yticks=[])
