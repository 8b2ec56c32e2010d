"""The instructor's page: how the class did, and what the next lecture should cover."""

import base64
import io
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median

from matplotlib.figure import Figure

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.explain.causes import causes_for
from mrdojo.classroom import feedback
from mrdojo.classroom.grades import ClassResults, Grade, total
from mrdojo.classroom.store import Store
from mrdojo.explore import charts
from mrdojo.explore.plots import house_style
from mrdojo.report.pages import render

COMMONEST = 10


@dataclass
class Tally:
    """One challenge over the whole class."""

    challenge: Challenge
    grades: list[Grade]
    checks: dict[tuple[str, str], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    diagnoses: Counter[str] = field(default_factory=Counter)

    @property
    def scores(self) -> list[float]:
        return [g.score for g in self.grades if g.score is not None and g.status != "missing"]

    @property
    def median(self) -> float | None:
        return median(self.scores) if self.scores else None

    @property
    def statuses(self) -> Counter[str]:
        return Counter(grade.status for grade in self.grades)


def class_report(results: ClassResults, store: Store, notes: list[str]) -> str:
    tallies = [
        _tally(challenge, [grades[column] for grades in results.grades], store)
        for column, challenge in enumerate(results.challenges)
    ]
    diagnoses = sum((tally.diagnoses for tally in tallies), Counter[str]())
    causes = {
        name: cause for tally in tallies for name, cause in causes_for(tally.challenge).items()
    }
    commonest = [(name, n) for name, n in charts.ranked(diagnoses, COMMONEST) if name in causes]
    with house_style():
        scores_plot = _png(_scores(tallies))
        diagnoses_plot = _png(_diagnoses(commonest)) if commonest else ""
    return render(
        "class_report.html",
        results=results,
        tallies=tallies,
        totals=[total(grades) for grades in results.grades],
        pages=feedback.page_names([student.id for student in results.intake.students]),
        commonest=commonest,
        causes=causes,
        scores_plot=scores_plot,
        diagnoses_plot=diagnoses_plot,
        notes=notes,
    )


def _tally(challenge: Challenge, grades: list[Grade], store: Store) -> Tally:
    tally = Tally(challenge, grades)
    for result in filter(None, (store.get(g.result_key) for g in grades if g.result_key)):
        for check in result.checks:
            tally.checks[check.level, check.title][check.status] += 1
        tally.diagnoses.update({c.diagnosis for c in result.root_failures if c.diagnosis})
    return tally


def _scores(tallies: list[Tally]) -> Figure:
    across = min(3, len(tallies))
    down = -(-len(tallies) // across)
    figure = Figure(figsize=(3.3 * max(across, 2), 2.3 * down), layout="constrained")
    for place, tally in enumerate(tallies, 1):
        axes = figure.add_subplot(down, across, place)
        maximum = tally.grades[0].max_score
        tenths = Counter(int(10 * score / maximum + 1e-9) for score in tally.scores)
        bars = axes.bar(range(11), [tenths[tenth] for tenth in range(11)], color=charts.BLUE)
        axes.bar_label(bars, [str(tenths[tenth] or "") for tenth in range(11)], color=charts.MUTED)
        axes.set_xticks(range(0, 11, 2), [f"{maximum * tenth / 10:g}" for tenth in range(0, 11, 2)])
        axes.set(title=tally.challenge.id, xlabel="score", yticks=[])
        axes.margins(y=0.15)
        axes.spines["left"].set_visible(False)
    return figure


def _diagnoses(commonest: list[tuple[str, float]]) -> Figure:
    figure = Figure(figsize=(9.9, 0.3 + 0.28 * len(commonest)), layout="constrained")
    axes = figure.add_subplot()
    charts.ranked_bars(axes, commonest, colours=charts.ORANGE)
    axes.set_ylim(len(commonest) - 0.4, -0.6)
    return figure


def _png(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return base64.b64encode(picture.getvalue()).decode()
