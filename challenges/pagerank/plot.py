"""The nodes with the highest ranks, and how much of all the rank they hold."""

from itertools import accumulate
from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted, percent


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.FRACTION, records)
    total = sum(records.values())
    top = charts.ranked(records, view.top)
    finding = (
        f"{counted(len(records), 'node')}, whose ranks add up to {total:.6g}. "
        f"The top {len(top)} hold {percent(sum(rank for _, rank in top), total)} of that."
    )
    charts.headline(figure, "PageRank", finding, charts.height_for(len(top)))
    highest, held = figure.subplots(1, 2)

    if view.shares:
        charts.ranked_bars(highest, top, share_of=1)
        highest.set_title("The highest ranks")
    else:
        charts.ranked_bars(highest, [(node, rank * len(records)) for node, rank in top])
        highest.set_title("The highest ranks, as multiples of 1 / N")

    so_far = accumulate(sorted(records.values(), reverse=True), initial=0)
    charts.curve(held, [(count, 100 * part / (total or 1)) for count, part in enumerate(so_far)])
    at_the_start = [(0, 0), (len(records), 100)]
    charts.curve(held, at_the_start, color=charts.GREY, linestyle="--", label="before round 1")
    charts.percentages(held)
    charts.whole_numbers(held.xaxis)
    held.set(title="Rank that the top nodes hold together", xlabel="nodes, highest first")
    held.grid(axis="y")
    held.legend(loc="lower right", labelcolor=charts.MUTED)
