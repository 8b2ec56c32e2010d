"""A trace as lines of terminal text."""

from collections.abc import Iterator

from click import style

from mrdojo.escaping import printable
from mrdojo.explore.trace.board import Board, Box, Phase, Row
from mrdojo.explore.trace.flow import Edge, StepFlow, widest_edge
from mrdojo.report.marks import mark

MAX_COLUMN, BAR = 44, 24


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
        is_named = board.has_several_steps and phase.kind != "answer"
        step = f"{phase.step_title}: " if is_named else ""
        title = style(step + phase.title, bold=True, fg="blue")
        yield f"\n{title}  {style(phase.caption, dim=True)}"
        for box in phase.boxes:
            yield from _answer_lines(box) if phase.kind == "answer" else _box_lines(box, phase)
            yield from error_lines(box.error, "    ")


def _width(texts: list[str]) -> int:
    return min(MAX_COLUMN, max((len(printable(text)) for text in texts), default=0))


def _box_lines(box: Box, phase: Phase) -> Iterator[str]:
    yield f"  {printable(box.title)}"
    keys = _width([row.key for row in phase.rows])
    values = _width([row.value for row in phase.rows])
    for row in box.rows:
        line = f"    {printable(row.key):<{keys}}  " if keys else "    "
        yield line + _value(row, values)
    if not (box.rows or box.error):
        yield style(f"    ({box.when_empty})", dim=True)
    for line in printable(box.printed).splitlines():
        yield f"    {style('printed:', dim=True)} {line}"


def _value(row: Row, width: int) -> str:
    value = "(nothing)" if row.mark == "nothing" else printable(row.value)
    if row.note:
        value = f"{value:<{width}}  {style(printable(row.note), dim=True)}"
    return value + style("  ← crashed here", fg="red") * (row.mark == "crashed")


def _answer_lines(box: Box) -> Iterator[str]:
    if not box.rows:
        return
    keys = _width(["Key", *(row.key for row in box.rows)])
    right, given = box.columns
    expected = _width([right, *(row.expected for row in box.rows)])
    yield style(f"    {'Key':<{keys}}  {right:<{expected}}  {given}", dim=True)
    for row in box.rows:
        line = printable(f"{row.key:<{keys}}  {row.expected:<{expected}}  {row.value}")
        yield f"  {mark('failed' if row.mark else 'passed')} {line}"


def flow_lines(flow: list[StepFlow]) -> Iterator[str]:
    widest = widest_edge(flow)

    def edge_line(edge: Edge) -> str:
        figures = f"{edge.records:>11,} records {edge.bytes:>13,} bytes"
        return f"    ↓ {edge.name:<9}{figures}  {_bar(edge.bytes, widest)}".rstrip()

    for step in flow:
        yield "\n" + style(step.title, bold=True, fg="blue")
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
            yield f"  {figures}  {_bar(load.bytes, step.most_bytes):<{BAR}}  {heaviest}".rstrip()
        yield from (f"  {printable(name)}: {amount:,}" for name, amount in step.counters.items())


def _bar(size: int, longest: int) -> str:
    return "█" * round(BAR * size / (longest or 1)) or "▏" * bool(size)
