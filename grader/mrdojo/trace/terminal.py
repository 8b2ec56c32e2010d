"""A trace as lines of terminal text."""

from collections.abc import Iterator

from click import style

from mrdojo.escaping import printable
from mrdojo.report.symbols import mark
from mrdojo.trace.board import Board, Box, Phase, Row
from mrdojo.trace.costs import Chart
from mrdojo.trace.flow import Edge, StepFlow, widest_edge

MAX_COLUMN, BAR, SHORT_BAR = 44, 24, 12


def heading_lines(title: str, facts: dict[str, str]) -> Iterator[str]:
    yield style(printable(title), bold=True)
    width = max(map(len, facts), default=0)
    for name, text in facts.items():
        for number, line in enumerate(printable(text).split("\n")):
            yield f"  {style(printable('' if number else name).ljust(width), dim=True)}  {line}"


def error_lines(error: str, indent: str = "") -> Iterator[str]:
    for number, line in enumerate(printable(error).split("\n") if error else ()):
        yield f"{indent}{' ' if number else mark('failed')} {style(line, fg='red')}"


def board_lines(board: Board) -> Iterator[str]:
    for phase in board.phases:
        title = style(phase.full_title, bold=True, fg="blue")
        yield f"\n{title}  {style(printable(phase.caption), dim=True)}"
        for box in phase.boxes:
            yield from (
                _answer_lines(box) if phase.kind == "answer" else _box_lines(box, phase, board)
            )
            yield from error_lines(box.error, "    ")
    if board.fault:
        yield "\n" + style(f"It first goes wrong in {board.fault.phase.full_title}", bold=True)
        yield f"  {printable(board.fault.reason)}"


def _width(texts: list[str]) -> int:
    return min(MAX_COLUMN, max((len(printable(text)) for text in texts), default=0))


def _box_lines(box: Box, phase: Phase, board: Board) -> Iterator[str]:
    yield f"  {printable(box.title)}"
    keys = _width([*box.columns[:1], *(row.key for row in phase.rows)])
    values = _width([_value(row) for row in phase.rows])
    if box.columns and box.rows:
        yield style(f"    {box.columns[0]:<{keys}}  {box.columns[1]}", dim=True)
    for row in box.rows:
        line = f"    {printable(row.key):<{keys}}  " if keys else "    "
        if row.note:
            line += f"{_value(row):<{values}}  {style(printable(row.note), dim=True)}"
        else:
            line += _value(row)
        if row.mark == "crashed":
            line += style("  ← crashed here", fg="red")
        elif board.is_at_fault(row):
            line += style("  ← first goes wrong here", fg="red")
        yield line
    if not (box.rows or box.error):
        yield style(f"    ({box.when_empty})", dim=True)
    for line in printable(box.printed).splitlines():
        yield f"    {style('printed:', dim=True)} {line}"


def _value(row: Row) -> str:
    return f"({printable(row.value)})" if row.mark == "nothing" else printable(row.value)


def _answer_lines(box: Box) -> Iterator[str]:
    if not box.rows:
        return
    key, right, given = box.columns
    keys = _width([key, *(row.key for row in box.rows)])
    expected = _width([right, *(row.expected for row in box.rows)])
    yield style(f"    {key:<{keys}}  {right:<{expected}}  {given}", dim=True)
    for row in box.rows:
        line = printable(f"{row.key:<{keys}}  {row.expected:<{expected}}  {row.value}")
        yield f"  {mark('failed' if row.mark else 'passed')} {line}"


def chart_lines(chart: Chart) -> Iterator[str]:
    yield f"\n{style(chart.title, bold=True)}  {style(chart.caption, dim=True)}"
    names = _width([chart.columns[0], *chart.rows])
    texts = _width([bar.text for bars in chart.rows.values() for bar in bars])
    headings = [f"{printable(name):<{texts + SHORT_BAR + 1}}" for name in chart.columns[1:]]
    yield style("  ".join(["", chart.columns[0].ljust(names), *headings]).rstrip(), dim=True)
    for name, bars in chart.rows.items():
        cells = [f"{bar.text:>{texts}} {_bar(bar.share, SHORT_BAR):<{SHORT_BAR}}" for bar in bars]
        yield "  ".join(["", name.ljust(names), *cells]).rstrip()


def flow_lines(flow: list[StepFlow]) -> Iterator[str]:
    widest = widest_edge(flow)

    def edge_line(edge: Edge) -> str:
        figures = f"{edge.records:>11,} records {edge.bytes:>13,} bytes"
        return f"    ↓ {edge.name:<9}{figures}  {_bar(edge.bytes / widest)}".rstrip()

    for step in flow:
        yield "\n" + style(step.title, bold=True, fg="blue")
        if step.reads:
            yield style(f"  {step.reads}", dim=True)
        yield edge_line(step.input)
        for stop in step.stops:
            yield f"  {style(stop.name, bold=True)} × {stop.tasks}"
            yield edge_line(stop.out)
        if step.loads:
            header = f"{'Reducer':<7} {'keys':>9} {'records':>10} {'bytes':>12}"
            yield style(f"\n  {header}  {'':<{BAR}}  heaviest key (share of the shuffle)", dim=True)
        for reducer, load in enumerate(step.loads, 1):
            figures = f"{reducer:<7} {load.keys:>9,} {load.records:>10,} {load.bytes:>12,}"
            key = printable(load.heaviest_key[:MAX_COLUMN])
            heaviest = f"{key} ({step.percent(load.heaviest_bytes):.2f}%)" if load.keys else ""
            bar = _bar(load.bytes / (step.most_bytes or 1))
            yield f"  {figures}  {bar:<{BAR}}  {heaviest}".rstrip()
        yield from (f"  {printable(name)}: {amount:,}" for name, amount in step.counters.items())
        if step.tasks:
            yield from chart_lines(step.tasks)


def _bar(share: float, longest: int = BAR) -> str:
    if not share:
        return ""
    return "█" * round(longest * share) or "▏"
