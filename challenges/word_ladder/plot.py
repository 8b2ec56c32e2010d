"""How many words each round of the search reaches, and a ladder to the farthest of them."""

from collections import Counter
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.STEPS, records)
    ladder = ladder_to_the_farthest(records)
    finding = (
        f"{counted(len(records), 'word')} in reach. The farthest is “{charts.label(ladder[-1])}”, "
        f"at {counted(records[ladder[-1]], 'step')}."
    )
    farthest = charts.ranked(records, view.top)
    charts.headline(figure, "Word ladder", finding, charts.height_for(len(farthest)))
    rounds, far, rungs = figure.subplots(1, 3, width_ratios=(5, 2, 2))

    words_at = Counter(sorted(records.values()))
    charts.columns(rounds, words_at, share_of=len(records) if view.shares else None)
    rounds.set(title="Words that each round reaches", xlabel="steps from the start")

    charts.ranked_bars(far, farthest)
    far.set_title("The farthest words")

    draw_ladder(rungs, ladder[-view.top :], records)


def ladder_to_the_farthest(steps: dict[str, int]) -> list[str]:
    """Walk back from the farthest word, each time to a neighbour that is one step nearer."""
    ladder = []
    for word, distance in charts.ranked(steps, len(steps)):
        if not ladder or (distance == steps[ladder[-1]] - 1 and are_neighbours(word, ladder[-1])):
            ladder.append(word)
    return ladder[::-1]


def are_neighbours(word: str, other: str) -> bool:
    return len(word) == len(other) and sum(a != b for a, b in zip(word, other, strict=True)) == 1


def draw_ladder(axes: Axes, ladder: list[str], steps: dict[str, int]) -> None:
    rows = range(len(ladder))
    axes.plot([0] * len(ladder), rows, "o-", color=charts.ORANGE)
    for row, word in enumerate(ladder):
        axes.text(0.1, row, charts.label(word, 16), size=12, verticalalignment="center")
    charts.name_rows(axes, [charts.number(steps[word]) for word in ladder])
    axes.set(title="A ladder to one of them", xlim=(-0.1, 1), xticks=[])
    axes.spines["bottom"].set_visible(False)
