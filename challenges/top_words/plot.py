"""The commonest words, and how quickly their counts fall."""

from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted, percent


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.COUNT, records)
    total = sum(records.values())
    finding = charts.unknown_text(view)
    if view.is_source_of(records):
        finding = (
            f"The top {len(records):,} of {counted(len(view.before), 'distinct word')}: "
            f"{percent(total, view.before.total())} of the text."
        )
        total = view.before.total()
    top = charts.ranked(records, view.top)
    charts.headline(figure, "Top words", finding, charts.height_for(len(top)))
    left, right = figure.subplots(1, 2)

    charts.ranked_bars(left, top, share_of=total if view.shares else None)
    left.set_title("The commonest words")

    charts.curve(right, charts.by_rank(records.values()))
    last_word, last_count = charts.ranked(records, len(records))[-1]
    charts.name_point(right, last_word, len(records), last_count)
    right.set(title="Count against rank", xlabel="rank", ylim=(0, None))
    right.margins(x=0.12)
    right.grid(axis="y")
    charts.whole_numbers(right.xaxis)
    charts.whole_numbers(right.yaxis)
