"""The commonest ngrams, and how much of the output each --min-count would keep."""

from collections import Counter
from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted, percent

THRESHOLDS = (1, 2, 3, 5, 10, 20, 50, 100)


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.COUNT, records)
    total = sum(records.values())
    ngrams_by_count = Counter(records.values())
    rarest = min(ngrams_by_count)
    top = charts.ranked(records, view.top)
    finding = (
        f"{counted(total, 'occurrence')} of {counted(len(records), 'ngram')}. "
        f"{percent(ngrams_by_count[rarest], len(records))} of the ngrams occur only "
        f"{'once' if rarest == 1 else counted(rarest, 'time')}."
    )
    charts.headline(figure, "Ngram counts", finding, charts.height_for(len(top)))
    panels = figure.subplot_mosaic("AB;AC")

    charts.ranked_bars(panels["A"], top, share_of=total if view.shares else None)
    panels["A"].set_title("Share of all occurrences" if view.shares else "The commonest ngrams")

    charts.zipf_curve(panels["B"], records)
    panels["B"].set_title("Count against rank")

    kept = [
        (f"{least:,}", sum(ngrams for count, ngrams in ngrams_by_count.items() if count >= least))
        for least in (rarest * factor for factor in THRESHOLDS)
    ]
    charts.ranked_bars(panels["C"], kept, share_of=len(records) if view.shares else None)
    panels["C"].set(title="Ngrams that each --min-count keeps", ylim=(len(kept) - 0.4, -0.6))
