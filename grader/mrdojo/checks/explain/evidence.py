"""Writes out the evidence of a failed attempt: the input, the schedule, and what went wrong."""

import json
import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
from unicodedata import is_normalized

from mrdojo.catalog.cases import Case
from mrdojo.checks.judge import JudgedRun
from mrdojo.engine.results import explain
from mrdojo.engine.schedule import EACH_LINE, Schedule

MAX_LINES, MAX_RECORDS, WIDTH, LABEL = 8, 3, 100, 13
_ORDINARY_NAME = re.compile(r"\w+\.(txt|tsv)")

Row = tuple[str, str]


def evidence(attempt: JudgedRun, caught: str = "") -> str:
    run = attempt.run
    if run.failure and not run.steps:
        return explain(run.failure)
    rows = list(case_rows(attempt.case))
    if schedule := describe_schedule(attempt.schedule):
        rows.append(("Schedule", schedule))
        rows += _split_rows(attempt)
    rows += [("Error", explain(run.failure))] if run.failure else _answer_rows(attempt)
    if caught:
        rows.append(("Caught", caught))
    if printed := run.printed(600):
        rows.append(("Printed", "\n".join(printed.split("\n")[:MAX_LINES])))
    return "\n".join(
        f"{label if not number else '':<{LABEL - 1}} {line}".rstrip()
        for label, text in rows
        for number, line in enumerate(text.split("\n"))
    )


def summary(attempt: JudgedRun) -> str:
    """A failure in a line or two, for when an earlier one has been shown in full."""
    if attempt.run.failure:
        return attempt.run.failure.message
    rows = list(_answer_rows(attempt))
    return "\n".join(f"{label:<{LABEL - 1}} {text}" for label, text in rows[:2])


def describe_schedule(schedule: Schedule) -> str:
    passes = {
        "skipped": "the combiner is skipped",
        "twice": "the combiner runs twice",
        "partial": "the combiner runs on only some parts of a task's output",
        "nested": "the combiner runs on parts of a task's output, then on the result",
    }
    splits = "one map task for each line"
    phrases = {
        "splits": splits if schedule.splits == EACH_LINE else f"{schedule.splits} map tasks",
        "reducers": f"{schedule.reducers} reducers",
        "order": f"each key's values arrive {schedule.order}",
        "combiner": passes.get(schedule.combiner, ""),
        "mixed_hashes": "tasks have different hash seeds",
        "declared_files_only": "tasks have only the files that the job declares",
        "isolated": "each task has its own process",
    }
    return "; ".join(phrases[name] for name in schedule.differences())


def _split_rows(attempt: JudgedRun) -> Iterator[Row]:
    """Where the input was cut, if the number of tasks does not tell."""
    starts = [split.docno for step in attempt.run.steps[:1] for split in step.splits]
    lines = sum(1 for _ in islice(attempt.case.documents(), MAX_LINES + 1))
    if len(attempt.case.files) < len(starts) < lines <= MAX_LINES:
        yield "Tasks start", "at docnos " + ", ".join(map(str, starts))


def case_rows(case: Case) -> Iterator[Row]:
    documents = list(case.documents_by_file())
    width = len(str(documents[:MAX_LINES][-1][1])) if documents else 0
    for name in case.files:
        lines = [f"{d:>{width}}  {_line(line)}" for n, d, line in documents if n == name]
        # A job may go by a file's name, so only an ordinary one is left out.
        is_plain = len(case.files) == 1 and _ORDINARY_NAME.fullmatch(name)
        yield "Input" if is_plain else name, _some(lines)
    for option, text in case.side_files.items():
        visible = text.replace("\ufeff", "<BOM>").replace("\r", "<CR>").removesuffix("\n")
        lines = [_line(line) for line in visible.split("\n")] if text else []
        yield f"--{option}", _some(lines)
    if options := Case({}, case.options).inputs().args:
        yield "Options", _clip(" ".join(options))


def _line(line: str) -> str:
    return _clip(line) if line.strip() else "(only white space)" if line else "(blank line)"


def _some(lines: list[str]) -> str:
    more = [f"... and {len(lines) - MAX_LINES:,} more lines"] * (len(lines) > MAX_LINES)
    return "\n".join(lines[:MAX_LINES] + more) or "(empty)"


def _answer_rows(attempt: JudgedRun) -> Iterator[Row]:
    found, expected = attempt.comparison, attempt.answer.records
    if found.malformed is not None:
        yield "Your job", found.malformed
        yield "Expected", "a JSON key, a tab and a JSON value"
        return
    for key in islice(found.different, MAX_RECORDS):
        right, wrong = legible(expected[key]), legible(found.actual[key])
        # Both are cut at the same place, just before they part, so that they never look alike.
        start = max(0, len(os.path.commonprefix([right, wrong])) - WIDTH // 2)
        yield "Expected", f"{_clip(legible(key))}  {_clip(right, start)}"
        yield "Your job", f"{_clip(legible(key))}  {_clip(wrong, start)}"
    missing = [(key, expected[key]) for key in found.missing]
    strays = {"Missing": missing, "Extra": found.extra, "Key repeated": found.repeated}
    for label, records in strays.items():
        for key, value in records[:MAX_RECORDS]:
            yield label, f"{_clip(legible(key))}  {_clip(legible(value))}"
    counts = {"different": found.different, "missing": missing, "extra": found.extra}
    if any(len(records) > MAX_RECORDS for records in counts.values()):
        yield "In all", ", ".join(f"{len(r):,} {kind}" for kind, r in counts.items() if r)


def legible(value: Any) -> str:
    """As the user would write it, unless it would then look like some other text."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() and is_normalized("NFC", text) else json.dumps(value)


def _clip(text: str, start: int = 0) -> str:
    return "..." * (start > 0) + text[start : start + WIDTH] + "..." * (len(text) > start + WIDTH)
