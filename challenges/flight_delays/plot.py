"""Each airline's mean delay, beside the number of flights that it rests on."""

from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from mrdojo.explore import charts, shapes
from mrdojo.explore.charts import View, counted


def is_count_and_mean(value: Any) -> bool:
    if not (isinstance(value, list | tuple) and len(value) == 2):
        return False
    flights, mean = value
    return shapes.COUNT.fits(flights) and type(mean) in (int, float) and abs(mean) < shapes.LARGEST


def draw(figure: Figure, records: dict[str, Any], view: View) -> None:
    shapes.require(shapes.Shape("[flights, mean]", is_count_and_mean), records)
    flights = {airline: count for airline, (count, _) in records.items()}
    means = {airline: mean for airline, (_, mean) in records.items()}
    total = sum(flights.values())
    overall = fmean(means.values(), weights=list(flights.values()))
    latest = charts.ranked(means, view.top)
    finding = (
        f"The mean delay of {counted(total, 'flight')} is {overall:.1f} minutes. "
        f"The mean of the airlines' means is {fmean(means.values()):.1f}."
    )
    charts.headline(figure, "Flight delays", finding, charts.height_for(len(latest)))
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))

    minutes = [float(mean) for _, mean in latest]
    colours = [charts.ORANGE if mean > 0 else charts.BLUE for mean in minutes]
    bars = left.barh(range(len(latest)), minutes, height=0.72, color=colours)
    left.bar_label(bars, fmt="%.1f", padding=4, color=charts.MUTED, size=9)
    left.use_sticky_edges = False
    left.margins(x=0.12)
    left.set_title("Mean delay in minutes")
    charts.name_rows(left, [charts.label(airline) for airline, _ in latest])

    sizes = [(airline, flights[airline]) for airline, _ in latest]
    charts.ranked_bars(right, sizes, share_of=total if view.shares else None, colours=charts.GREY)
    right.set_title("Flights with a known delay")
    right.tick_params(labelleft=False)
