"""A finished trace, and its three faces: terminal text, a page, and a notebook's output."""

from dataclasses import dataclass, field
from html import escape

from click import unstyle

from mrdojo.report.pages import render
from mrdojo.trace import terminal
from mrdojo.trace.board import Board
from mrdojo.trace.costs import Chart
from mrdojo.trace.flow import StepFlow, widest_edge


@dataclass(repr=False)
class Trace:
    """It has a board, or else a flow."""

    title: str
    facts: dict[str, str]
    board: Board | None = None
    flow: list[StepFlow] = field(default_factory=list)
    error: str = ""  # a board shows its own, in place
    charts: list[Chart] = field(default_factory=list)  # of the run as a whole

    def text(self) -> str:
        body = terminal.board_lines(self.board) if self.board else terminal.flow_lines(self.flow)
        lines = [*terminal.heading_lines(self.title, self.facts), *body]
        for chart in self.charts:
            lines += terminal.chart_lines(chart)
        return "\n".join([*lines, *terminal.error_lines(self.error)])

    def page(self, embedded: bool = False) -> str:
        template = "trace.html" if self.board else "trace_flow.html"
        return render(template, trace=self, embedded=embedded, widest=widest_edge(self.flow))

    def __repr__(self) -> str:
        return unstyle(self.text())

    def _repr_html_(self) -> str:
        # In a frame, its styles and keys touch neither the notebook nor any other trace.
        return (
            f'<iframe title="Trace" srcdoc="{escape(self.page(embedded=True))}" '
            'style="width: 100%; height: 480px; border: 0"></iframe>'
        )
