"""The best-attested pairs of anagrams, and how large and long the groups are."""

from collections import Counter
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mrdojo.errors import UserError
from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import BLUE, ORANGE, View, counted, label


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.GROUP, records)
    groups = {
        letters: sorted(group, key=lambda entry: (-entry[1], entry[0]))
        for letters, group in records.items()
        if len(group) > 1
    }
    if not groups:
        raise UserError("no group has two phrases, so there are no anagrams to draw")
    # A common phrase with a freak partner is a poor anagram, so the runner-up decides.
    top = charts.ranked({letters: group[1][1] for letters, group in groups.items()}, view.top)
    _, largest = min(groups.items(), key=lambda item: (-len(item[1]), item[0]))
    finding = (
        f"{counted(len(records), 'group')}. The largest has {len(largest):,} phrases: "
        + label(", ".join(phrase for phrase, _ in largest), 80)
    )
    charts.headline(figure, "Anagram groups", finding, charts.height_for(len(top)))
    panels = figure.subplot_mosaic("AB;AC", width_ratios=(4, 3))

    draw_pairs(panels["A"], [groups[letters] for letters, _ in top], view.shares)
    panels["A"].set_title("Pairs in which both phrases are common")

    share_of = len(records) if view.shares else None
    charts.columns(panels["B"], Counter(map(len, records.values())), share_of=share_of)
    panels["B"].set(title="Groups by size", xlabel="phrases")
    charts.columns(panels["C"], Counter(map(len, records)), share_of=share_of)
    panels["C"].set(title="Groups by length", xlabel="letters")


def draw_pairs(axes: Axes, groups: list[Any], shares: bool) -> None:
    """Each group's two commonest phrases, back to back, as shares of the group if asked."""
    wholes = [sum(count for _, count in group) or 1 for group in groups]
    reach = []
    for place, direction, colour in (0, -1, BLUE), (1, 1, ORANGE):
        lengths, marks = [], []
        for group, whole in zip(groups, wholes, strict=True):
            phrase, count = group[place]
            lengths.append(count / whole if shares else float(count))
            amount = charts.percent(count, whole) if shares else charts.number(count)
            marks.append("  ".join([amount, label(phrase, 18)][::direction]))
        bars = axes.barh(range(len(groups)), [direction * x for x in lengths], 0.72, color=colour)
        axes.bar_label(bars, marks, padding=4, size=9)
        reach.append(max(lengths) or 1)
    margin = 0.55 * sum(reach)
    charts.name_rows(axes, [""] * len(groups))
    axes.set_xlim(-reach[0] - margin, reach[1] + margin)
    axes.set_axis_off()
