"""A check's result as terminal text or JSON."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from textwrap import fill, indent

import msgspec
from click import style

from mrdojo.checks.results import LEVELS, ChallengeResult, CheckResult
from mrdojo.escaping import printable
from mrdojo.report.symbols import mark


def as_json(results: Iterable[ChallengeResult]) -> str:
    return json.dumps([asdict(result) for result in results], indent=2, default=msgspec.to_builtins)


def headline(result: ChallengeResult) -> str:
    if result.status in ("grader-error", "missing"):
        return f"{style(result.challenge, bold=True)}  not checked"
    levels = "  ".join(f"{mark(result.status_of(level))} {level}" for level in LEVELS)
    score = f"{result.score:g}/{result.max_score:g}"
    secret = f"   and {result.secret_tests_left_out} secret" if result.secret_tests_left_out else ""
    return f"{style(f'{result.challenge:<17}', bold=True)} {score:>7}   {levels}{secret}"


def as_text(result: ChallengeResult, trace_command: str = "", listed: bool = False) -> str:
    return f"{headline(result)}\n\n{details(result, trace_command, listed)}".rstrip() + "\n"


def details(result: ChallengeResult, trace_command: str = "", listed: bool = False) -> str:
    """Each check unless they have been `listed` already, the first root failure, and the notes."""
    parts = []
    lines = [check_line(check) for check in result.checks if check.status != "skipped"]
    if lines and not listed:
        parts.append(indent("\n".join(lines), "  "))
    parts += [_failure(check, trace_command) for check in result.root_failures[:1]]
    parts += [indent(printable(note), "  ") for note in result.notes]
    return "\n\n".join(parts)


def in_brief(result: ChallengeResult, trace_command: str = "") -> str:
    """One line for a job that is finished or not begun; otherwise its failure too."""
    if result.full_marks:
        return headline(result)
    if any(check.diagnosis == "not-written" for check in result.checks):
        return f"{headline(result)}   not written yet"
    return as_text(result, trace_command, listed=True)


def check_line(check: CheckResult) -> str:
    line = f"{mark(check.status)} {check.level:<8}  {printable(check.title)}"
    return line + (f"\n{'':12}{style(str(check.figure), dim=True)}" if check.figure else "")


def _failure(check: CheckResult, trace_command: str) -> str:
    advice = [fill(printable(check.hint), 96, break_on_hyphens=False)] if check.hint else []
    if (check.counterexample or check.level == "scalable") and trace_command:
        advice.append(f"See it happen:  {printable(trace_command)}")
    if check.diagnosis and check.diagnosis.islower() and check.diagnosis != "not-written":
        advice.append(f"More:           docs/mistakes.md#{check.diagnosis}")
    title = style(f"✗ {check.level}: {printable(check.heading)}", fg="red", bold=True)
    body = [printable(check.message), "\n".join(advice)]
    return "\n\n".join([title, *(indent(text, "  ") for text in body if text)])
