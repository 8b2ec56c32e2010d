"""The commonest words before and after the stop list."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import BLUE, GREY, View, counted, percent

TITLE = "Words before and after the stop list"


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.COUNT, records)
    after, kept = charts.ranked(records, view.top), sum(records.values())
    if view.is_source_of(records):
        before, total = charts.ranked(view.before, view.top), view.before.total()
        dropped = [count for word, count in view.before.items() if word not in records]
        finding = (
            f"The list removes {len(dropped):,} of {counted(len(view.before), 'distinct word')}, "
            f"and with them {percent(sum(dropped), total)} of the text."
        )
        charts.headline(figure, TITLE, finding, charts.height_for(len(before)))
        left, right = figure.subplots(1, 2)
        colours = [BLUE if word in records else GREY for word, _ in before]
        charts.ranked_bars(left, before, share_of=total if view.shares else None, colours=colours)
        left.set_title(f"Before: {counted(total, 'word')}")
        key = [Patch(color=GREY, label="stop word"), Patch(color=BLUE, label="kept")]
        left.legend(handles=key, loc="lower right")
    else:
        charts.headline(figure, TITLE, charts.unknown_text(view), charts.height_for(len(after)))
        right = figure.subplots()
    charts.ranked_bars(right, after, share_of=kept if view.shares else None)
    right.set_title(f"After: {counted(kept, 'word')}")
