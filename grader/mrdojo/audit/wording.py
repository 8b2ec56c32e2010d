"""An audit's result as terminal text or JSON."""

import json
from dataclasses import asdict
from textwrap import fill, indent

from click import style

from mrdojo.audit.results import Advice, Audit, Fault
from mrdojo.escaping import printable
from mrdojo.judge.laws.runs import in_bytes

WIDTH = 96


def as_json(audit: Audit) -> str:
    return json.dumps(asdict(audit), indent=2)


def as_text(audit: Audit) -> str:
    job = printable(audit.job)
    if audit.fault:
        parts = [style(f"✗ {job}: {audit.fault.title}", fg="red", bold=True), _fault(audit.fault)]
    else:
        parts = [style(f"✓ {job}: no fault found", fg="green", bold=True)]
    parts += [_paragraph(note) for note in audit.notes]
    parts += [_advice(advice) for advice in audit.advice]
    parts.append(_what_was_tried(audit))
    return "\n\n".join(parts)


def _paragraph(text: str) -> str:
    return indent(fill(printable(text), WIDTH, break_on_hyphens=False), "  ")


def _fault(fault: Fault) -> str:
    evidence = indent(printable(fault.evidence), "  ")
    return f"{evidence}\n\n{_paragraph(fault.hint)}\n{_paragraph('To mend it: ' + fault.mend)}"


def _advice(advice: Advice) -> str:
    is_table = "\n" in advice.figures
    figures = indent(printable(advice.figures), "  ") if is_table else _paragraph(advice.figures)
    return f"{style('Advice: ' + advice.title, fg='yellow')}\n{figures}\n{_paragraph(advice.mend)}"


def _what_was_tried(audit: Audit) -> str:
    amount = f"all {in_bytes(audit.input_bytes)}"
    if audit.audited_bytes < audit.input_bytes:
        amount = f"a sample of {in_bytes(audit.audited_bytes)} from {in_bytes(audit.input_bytes)}"
    summary = f"Audited {amount} of input in {audit.seconds:g} s."
    if audit.fault:
        return f"{summary} An audit stops at the first fault."
    lines = [f"{summary} These were compared with a laptop's run:"]
    width = max((len(f"{tried.lines:,}") for tried in audit.tried), default=0)
    for tried in audit.tried:
        unit = "line " if tried.lines == 1 else "lines"
        lines.append(f"  {tried.lines:>{width},} {unit}  {tried.schedule}")
    lines.append(
        "Their tasks shared no variables, and met other hash seeds and no undeclared files."
    )
    if audit.is_cut_short:
        lines.append("The time ran out before the other schedules. --seconds allows more.")
    lines.append("Finding nothing is no proof: a fault may need lines that this input lacks.")
    return "\n".join(lines)
