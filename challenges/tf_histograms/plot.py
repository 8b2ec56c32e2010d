"""One histogram for each term: in how many lines it appears once, twice, and so on."""

from math import ceil
from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted

PANELS_ACROSS = 3


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.HISTOGRAM, records)
    lines_with = {term: sum(lines for _, lines in pairs) for term, pairs in records.items()}
    terms = [term for term, _ in charts.ranked(lines_with, view.top)]
    across = min(len(terms), PANELS_ACROSS)
    down = ceil(len(terms) / across)
    finding = "In how many lines does a term appear once, twice, and so on?"
    if len(terms) < len(records):
        finding += f" The commonest {len(terms)} of {len(records):,} terms."
    charts.headline(figure, "Term frequency histograms", finding, 1.2 + 2.4 * down)

    for place, term in enumerate(terms, 1):
        axes = figure.add_subplot(down, across, place)
        lines = lines_with[term]
        charts.columns(axes, dict(records[term]), share_of=lines if view.shares else None)
        axes.set_title(f"“{charts.label(term, 18)}” in {counted(lines, 'line')}")
        axes.set_xlabel("occurrences in a line (tf)")
        if (place - 1) % across == 0:
            axes.set_ylabel("share of its lines" if view.shares else "lines")
