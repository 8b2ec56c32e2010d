"""What the challenges' plot.py files draw with: one style, and a few kinds of chart."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from mrdojo.escaping import printable
from mrdojo.outputs.corpus import Corpus

BLUE, ORANGE, GREY = "#2b6cb0", "#dd6b20", "#b4bcc8"
INK, MUTED, FAINT = "#1a202c", "#5a6577", "#e6eaf0"

WIDTH_INCHES = 11.0
HEADLINE_INCHES = 0.9
LABEL_CHARACTERS = 32
MARK_CHARACTERS_ACROSS = 36
ROUND_STEPS = [1, 2, 5, 10]
# Matplotlib's own font lacks Chinese, Japanese, Korean and Indic letters; these fill in.
FALLBACK_FONTS = [
    "Noto Sans CJK SC",
    "Noto Sans Devanagari",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
]


@dataclass(frozen=True)
class View:
    """How to show an output. `text` names the job's inputs; with none, the default text."""

    top: int = 20
    shares: bool = False
    text: Sequence[str] = ()

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.text)

    @cached_property
    def before(self) -> Counter[str]:
        """The count of each word in the text, before any job dropped some."""
        return self.corpus.word_counts()

    def is_source_of(self, counts: Mapping[str, int]) -> bool:
        """Whether most of the commonest words in an output have those counts in the text."""
        commonest = ranked(counts, 50)
        return 2 * sum(self.before[word] == count for word, count in commonest) > len(commonest)


def style() -> dict[Any, Any]:
    """Matplotlib settings for every picture."""
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": ["sans-serif", *(name for name in FALLBACK_FONTS if name in installed)],
        "font.size": 9.5,
        "text.color": INK,
        "text.parse_math": False,
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.labelcolor": MUTED,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlepad": 9,
        "axes.titlesize": 10.5,
        "axes.titleweight": "bold",
        "grid.color": FAINT,
        "legend.frameon": False,
        "xtick.color": GREY,
        "xtick.labelcolor": MUTED,
        "ytick.color": GREY,
        "ytick.labelcolor": MUTED,
        "savefig.dpi": 130,
        "svg.fonttype": "none",
        "svg.hashsalt": "mrdojo",
    }


def label(text: str, characters: int = LABEL_CHARACTERS) -> str:
    """A user's text on one short line, without characters that SVG forbids."""
    shown = "".join(
        ascii(c)[1:-1] if c in "\t\n\ufffe\uffff" else c for c in printable(text[: characters + 1])
    )
    return shown if len(shown) <= characters else shown[: characters - 1] + "…"


def number(value: float) -> str:
    if value >= 1e15:
        return f"{value:.1e}"
    for size, suffix in (1e9, "bn"), (1e6, "m"):
        if value >= size:
            return f"{value / size:,.1f}".removesuffix(".0") + suffix
    return f"{value:,.0f}" if value == int(value) else f"{value:,.1f}"


def percent(part: float, whole: float) -> str:
    share = 100 * part / whole if whole else 0
    if 0 < share < 0.001:
        return "<0.001%"
    return f"{share:.0f}%" if share >= 10 or not share else f"{share:#.2g}".rstrip(".") + "%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def ranked(values: Mapping[str, float], top: int) -> list[tuple[str, float]]:
    """The largest items. Ties go by key, so that the order of records does not change a picture."""
    return heapq.nsmallest(top, values.items(), key=lambda item: (-item[1], item[0]))


def headline(figure: Figure, title: str, finding: str, height: float) -> None:
    """Size a figure to hold `height` inches of charts, under a title and a one-line finding."""
    total = height + HEADLINE_INCHES
    figure.set_size_inches(WIDTH_INCHES, total)
    figure.set_layout_engine(
        "constrained", rect=(0.01, 0, 0.98, height / total), w_pad=0.12, h_pad=0.1
    )
    figure.text(0.02, 1 - 0.42 / total, title, size=16, weight="bold")
    figure.text(0.02, 1 - 0.72 / total, finding, size=10.5, color=MUTED)


def height_for(rows: int) -> float:
    """Inches for a chart with this many labelled rows."""
    return max(4.6, 0.8 + 0.24 * rows)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Name the rows at y = 0, 1, ... from the top down."""
    axes.set_yticks(range(len(names)), names, color=INK, parse_math=False)
    # A few rows keep their usual height and do not swell to fill the chart.
    axes.set_ylim(max(len(names), 10) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def ranked_bars(
    axes: Axes,
    items: Sequence[tuple[str, float]],
    *,
    share_of: float | None = None,
    colours: str | Sequence[str] = BLUE,
    notes: Sequence[str] = (),
) -> None:
    """A bar for each item, marked with its value, or with its share of `share_of`."""
    values = [float(value) for _, value in items]
    marks = [percent(value, share_of) if share_of else number(value) for value in values]
    if notes:
        marks = [f"{mark}   {note}" for mark, note in zip(marks, notes, strict=True)]
    bars = axes.barh(range(len(items)), values, height=0.72, color=colours)
    axes.bar_label(bars, marks, padding=4, color=MUTED, size=9)
    name_rows(axes, [label(name) for name, _ in items])
    axes.set_xlim(0, (max(values) or 1) * (1.55 if notes else 1.15))
    axes.xaxis.set_visible(False)
    axes.spines["bottom"].set_visible(False)


def columns(axes: Axes, heights: Mapping[int, int], *, share_of: float | None = None) -> None:
    """A histogram over whole numbers, with each column's value above it if there is room."""
    places = list(map(float, heights))
    values = [100 * height / share_of if share_of else float(height) for height in heights.values()]
    # The edge keeps a column visible on a very wide axis.
    bars = axes.bar(places, values, width=0.76, color=BLUE, edgecolor=BLUE, linewidth=0.5)
    first, last = min(places), max(max(places), min(places) + 3)
    axes.set_xlim(first - 0.7, last * (1 + 1e-9) + 0.7)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=ROUND_STEPS))
    axes.margins(y=0.14)
    marks = [percent(value, 100) if share_of else number(value) for value in values]
    if (last - first + 1) * max(map(len, marks)) <= MARK_CHARACTERS_ACROSS:
        axes.bar_label(bars, marks, padding=2, color=MUTED, size=9)
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    else:
        axes.grid(axis="y")
        whole_numbers(axes.yaxis)
        if share_of:
            axes.yaxis.set_major_formatter(lambda value, _: f"{value:.0f}%")


def whole_numbers(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=ROUND_STEPS))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def logarithmic(axes: Axes, *, x: float | None = None, y: float | None = None) -> None:
    """Make an axis run from 1 to just past the given value, in powers of ten."""
    if x is not None:
        axes.set(xscale="log", xlim=(0.8, max(x, 10) * 1.4))
    if y is not None:
        axes.set(yscale="log", ylim=(0.7, max(y, 10) * 3.0))
    for axis, largest in (axes.xaxis, x), (axes.yaxis, y):
        if largest is not None:
            axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
            axis.set_minor_locator(NullLocator())
    axes.grid()


def name_point(
    axes: Axes, text: str, x: float, y: float, *, colour: str = ORANGE, below: bool = False
) -> None:
    point = float(x), float(y)
    axes.plot(*point, "o", color=colour, markersize=4.5, zorder=3)
    offset = (6, -12) if below else (5, 4)
    note = axes.annotate(label(text, 20), point, offset, textcoords="offset points", size=9)
    note.set_in_layout(False)


def dots(axes: Axes, points: Iterable[tuple[float, float]], **marks: Any) -> None:
    """A cloud of points. It is a bitmap even in SVG and PDF, which would otherwise grow huge."""
    order = sorted(points)
    xs, ys = [float(x) for x, _ in order], [float(y) for _, y in order]
    axes.scatter(xs, ys, 14, linewidths=0, rasterized=True, **{"color": BLUE, **marks})


def by_rank(counts: Iterable[int]) -> list[tuple[int, int]]:
    """(rank, count) at both ends of each run of equal counts: the whole curve in few points."""
    points, rank = [], 0
    for count, keys in sorted(Counter(counts).items(), reverse=True):
        points += [(rank + 1, count), (rank + keys, count)]
        rank += keys
    return points


def curve(axes: Axes, points: Iterable[tuple[float, float]], **line: Any) -> None:
    xs, ys = zip(*((float(x), float(y)) for x, y in points), strict=True)
    axes.plot(xs, ys, **{"color": BLUE, "linewidth": 2, **line})


def zipf_curve(axes: Axes, counts: Mapping[str, int]) -> None:
    """Count against rank, beside the straight line of Zipf's law, with a few keys named."""
    order = ranked(counts, 1000)
    most = order[0][1]
    curve(axes, by_rank(counts.values()))
    curve(axes, [(1, most), (most, 1)], color=GREY, linewidth=1, linestyle="--", label="1 / rank")
    for rank in 1, 10, 100, 1000:
        if rank <= len(order):
            name_point(axes, order[rank - 1][0], rank, float(order[rank - 1][1]))
    logarithmic(axes, x=len(counts), y=most)
    axes.set(xlabel="rank", ylabel="occurrences")
    axes.legend(loc="upper right", labelcolor=MUTED)


def percentages(axes: Axes) -> None:
    axes.set_yticks(range(0, 101, 25), [f"{share}%" for share in range(0, 101, 25)])
    axes.set_ylim(0, 108)


def unknown_text(view: View) -> str:
    """The finding for an output that came from some other text."""
    return (
        f"Not the counts of {label(view.corpus.name)}: name the job's text with --text to compare."
    )
