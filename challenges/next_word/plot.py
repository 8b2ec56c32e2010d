"""The words that have the most followers, and the likeliest followers of each."""

from collections import defaultdict
from typing import Any

from matplotlib.figure import Figure

from mrdojo.errors import UserError
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted, percent

NAMED_FOLLOWERS = 3


def draw(figure: Figure, records: dict[Any, Any], view: View) -> None:
    shapes.require(shapes.FRACTION, records)
    followers: dict[str, dict[str, float]] = defaultdict(dict)
    for pair, share in records.items():
        if not (isinstance(pair, tuple) and len(pair) == 2):
            raise UserError("each key should be [first, second]. Is this another job's output?")
        first, second = map(str, pair)
        followers[first][second] = share
    sizes = {first: len(shares) for first, shares in followers.items()}
    top = charts.ranked(sizes, view.top)
    finding = (
        f"{counted(len(records), 'pair')} of {counted(len(sizes), 'first word')}. "
        f"{percent(list(sizes.values()).count(1), len(sizes))} of those have only one follower."
    )
    charts.headline(figure, "Next word", finding, charts.height_for(len(top)))
    left, right = figure.subplots(1, 2, width_ratios=(2, 3))

    charts.ranked_bars(left, top, share_of=len(records) if view.shares else None)
    left.set_title("Distinct followers")

    likeliest = [charts.ranked(followers[first], NAMED_FOLLOWERS) for first, _ in top]
    covered = [sum(share for _, share in named) for named in likeliest]
    bars = right.barh(range(len(top)), covered, height=0.72, color=charts.ORANGE)
    right.bar_label(bars, list(map(listed, likeliest)), padding=4, color=charts.MUTED, size=9)
    charts.name_rows(right, [charts.label(first) for first, _ in top])
    right.set(title="The likeliest followers, and their shares", xlim=(0, 2.2 * max(covered) or 1))
    right.xaxis.set_visible(False)
    right.spines["bottom"].set_visible(False)


def listed(followers: list[tuple[str, float]]) -> str:
    return ",  ".join(f"{charts.label(word, 14)} {percent(share, 1)}" for word, share in followers)
