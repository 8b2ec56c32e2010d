"""The words that survive the join, and where the dropped ones stood among all of its keys."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import BLUE, ORANGE, View, counted, percent

TITLE = "A reduce-side join with the stop list"


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.COUNT, records)
    top = charts.ranked(records, view.top)
    survivors, keys = figure.subplots(1, 2, width_ratios=(2, 3))
    charts.ranked_bars(survivors, top, share_of=sum(records.values()) if view.shares else None)
    survivors.set_title("The commonest words kept")
    if view.is_source_of(records):
        dropped = [count for word, count in view.before.items() if word not in records]
        finding = (
            f"{len(dropped):,} of {counted(len(view.before), 'key')} met a stop word at their "
            f"reducer. They held {percent(sum(dropped), view.before.total())} of the text."
        )
        draw_keys(keys, records, view)
    else:
        finding = charts.unknown_text(view)
        charts.zipf_curve(keys, records)
        keys.set_title("Count against rank")
    charts.headline(figure, TITLE, finding, charts.height_for(len(top)))


def draw_keys(axes: Axes, records: dict[str, Any], view: View) -> None:
    order = charts.ranked(view.before, len(view.before))
    for name, colour, kept in ("kept", BLUE, True), ("dropped", ORANGE, False):
        points = [(rank, n) for rank, (word, n) in enumerate(order, 1) if (word in records) == kept]
        charts.dots(axes, points, color=colour, label=name)
        if points:
            rank, count = points[0]
            charts.name_point(axes, order[rank - 1][0], rank, count, colour=colour)
    charts.logarithmic(axes, x=len(order), y=order[0][1])
    axes.set(title="Every word of the text", xlabel="rank", ylabel="occurrences")
    axes.legend(loc="upper right", markerscale=2)
