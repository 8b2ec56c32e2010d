"""The most similar pairs, and where in the text the lines of each pair lie."""

from typing import Any

from matplotlib.figure import Figure

from mrdojo.errors import UserError
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def draw(figure: Figure, records: dict[Any, Any], view: View) -> None:
    shapes.require(shapes.FRACTION, records)
    if not all(len(pair) == 2 and all(type(n) is int for n in pair) for pair in records):
        raise UserError("each key should be two docnos. Is this the output of another challenge?")
    top = charts.ranked(records, view.top)
    equal = [pair for pair in records if records[pair] == 1]
    finding = (
        f"{counted(len(records), 'similar pair')}, of which {len(equal):,} with the same words."
    )
    charts.headline(figure, "Similar lines", finding, charts.height_for(len(top)))
    closest, places = figure.subplots(1, 2, width_ratios=(3, 2))

    lines = view.corpus.lines_at({docno for pair, _ in top for docno in pair})
    bars = [(f"{first} and {second}", 100 * similarity) for (first, second), similarity in top]
    openings = [charts.label(lines.get(first, "").strip(), 26) for (first, _), _ in top]
    charts.ranked_bars(closest, bars, share_of=100, notes=openings)
    closest.set_xlim(0, 200)
    closest.set_title("The most similar pairs, and how the first line begins")

    charts.dots(places, records.keys() - equal, label="similar")
    charts.dots(places, equal, color=charts.ORANGE, label="the same words")
    last = float(max(map(max, records)))
    charts.curve(places, [(0, 0), (last, last)], color=charts.GREY, linewidth=1, linestyle="--")
    places.set(title="Where the pairs lie", xlabel="docno", ylabel="later docno")
    for axis in places.xaxis, places.yaxis:
        charts.whole_numbers(axis)
    places.legend(loc="lower right", labelcolor=charts.MUTED)
