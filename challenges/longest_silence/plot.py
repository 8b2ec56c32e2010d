"""The longest silences, each from its start to its end, and the lengths of all the others."""

from typing import Any

from matplotlib.figure import Figure

from mrdojo.catalog.datasets import speech_at
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.GAP, records)
    gaps = {word: gap for word, (gap, _) in records.items()}
    top = charts.ranked(gaps, view.top)
    finding = (
        f"{counted(len(records), 'word')} came back after a silence. "
        f"The longest lasted {counted(top[0][1], 'byte')}."
    )
    charts.headline(figure, "Longest silence", finding, charts.height_for(len(top)))
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))

    starts = [(word, records[word][1]) for word, _ in top]
    has_speeches = view.corpus.has_speeches_for(starts)
    for row, (word, start) in enumerate(starts):
        ends = [start, start + gaps[word]]
        places = [speech_at(docno).year if has_speeches else float(docno) for docno in ends]
        left.plot(places, [row, row], "o-", color=charts.GREY, mfc=charts.BLUE, mec=charts.BLUE)
    charts.name_rows(left, [charts.label(word) for word, _ in top])
    left.set(title="Last said, and said again", xlabel="year" if has_speeches else "docno")
    left.grid(axis="x")

    lengths = [float(gap) for gap in gaps.values()]
    weights = [100 / len(gaps) if view.shares else 1] * len(gaps)
    right.hist(lengths, bins=30, range=(0, max(lengths)), weights=weights, color=charts.BLUE)
    right.set(title="Each word's greatest gap", xlabel="bytes")
    right.set_ylabel("percent of words" if view.shares else "words")
    right.grid(axis="y")
    charts.whole_numbers(right.xaxis)
