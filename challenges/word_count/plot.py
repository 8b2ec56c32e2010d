"""The commonest words, Zipf's law, and how few words make up most of a text."""

from itertools import accumulate
from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.COUNT, records)
    total = sum(records.values())
    covered = [100 * running / total for running in accumulate(sorted(records.values())[::-1])]
    half = next(rank for rank, share in enumerate(covered, 1) if share >= 50)
    top = charts.ranked(records, view.top)
    finding = (
        f"{counted(total, 'word')}, {len(records):,} distinct. "
        f"It takes only {counted(half, 'word')} to make up half of the text."
    )
    charts.headline(figure, "Word counts", finding, charts.height_for(len(top)))
    panels = figure.subplot_mosaic("AB;AC")

    charts.ranked_bars(panels["A"], top, share_of=total if view.shares else None)
    panels["A"].set_title("The commonest words")

    charts.zipf_curve(panels["B"], records)
    panels["B"].set_title("Count against rank: Zipf's law")

    charts.curve(panels["C"], enumerate(covered, 1))
    charts.name_point(panels["C"], counted(half, "word"), half, covered[half - 1], below=True)
    charts.logarithmic(panels["C"], x=len(records))
    charts.percentages(panels["C"])
    panels["C"].set(title="Share of the text that they cover", xlabel="commonest words")
