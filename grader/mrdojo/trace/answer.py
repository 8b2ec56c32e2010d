"""The last phase of a trace: the expected records beside the job's."""

from collections import defaultdict
from typing import Any

from mrdojo.judge.evidence import legible
from mrdojo.judge.judge import JudgedRun
from mrdojo.trace.board import Box, Phase, Row
from mrdojo.trace.phases import likely_sources

ABSENT, ONLY_ONCE = "(no record)", "(this key only once)"


def answer_phase(attempt: JudgedRun, last: Phase, knows_the_answer: bool) -> Phase:
    """The job's records beside the expected ones. `last` has one for each line of output."""
    found, labels = attempt.comparison, attempt.answer.labels
    box = Box("", when_empty="neither has any records")
    box.columns = "Key", labels.expected, labels.actual
    if found.malformed is not None:
        form = "text" if attempt.answer.rules.format == "text" else "a JSON key, a tab and a value"
        box.error = f"This line of the output is not {form}:\n{found.malformed}"
    else:
        box.rows = _own_rows(attempt, last.records)
        for key, value in found.missing:
            expected = _shown(attempt, value)
            box.rows.append(Row(_shown(attempt, key), ABSENT, expected=expected, mark="differs"))
    if found.misplaced is not None:
        caption = "The records are the same, but their order is not."
        _mark_misplaced(attempt, box.rows)
    elif knows_the_answer:
        caption = "The output is right." if attempt.passed else "The output is not as expected."
    else:
        caption = "The two answers are the same." if attempt.passed else "The two answers differ."
    if not knows_the_answer:
        caption += " An audit cannot tell which of them is right, or whether either is."
    if not attempt.answer.rules.in_order:
        box.rows.sort(key=lambda row: (not row.mark, row.key))
    return Phase(last.turn, "", "answer", "Answer", caption, [box])


def _own_rows(attempt: JudgedRun, written: list[Row]) -> list[Row]:
    """The job's records, in its own order. Several may have one key, or be just the same."""
    found = attempt.comparison

    def texts(key: Any, value: Any) -> tuple[str, str]:
        return _shown(attempt, key), _shown(attempt, value)

    instead: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, expected, actual in found.different:
        instead[texts(key, actual)].append(_shown(attempt, expected))
    for record in found.extra:
        instead[texts(*record)].append(ABSENT)
    for record in found.repeated:
        instead[texts(*record)].append(ONLY_ONCE)

    rows = []
    for place, record in enumerate(found.pairs):
        key, value = texts(*record)
        is_in_step = len(written) == len(found.pairs)
        row = Row(key, value, [written[place]] if is_in_step else likely_sources(key, written))
        if instead[key, value]:
            row.expected, row.mark = instead[key, value].pop(), "differs"
        else:
            row.expected = _shown(attempt, _expected_value(attempt, *record))
        rows.append(row)
    return rows


def _expected_value(attempt: JudgedRun, key: Any, value: Any) -> Any:
    """For a record that is right. It may still be a little off, within the tolerance."""
    for right_key, right_value in attempt.answer.pairs:
        if right_key == key and attempt.answer.agree(right_value, value):
            return right_value
    return value


def _mark_misplaced(attempt: JudgedRun, rows: list[Row]) -> None:
    for row, (key, value) in zip(rows, attempt.answer.pairs, strict=False):
        expected = _shown(attempt, key), _shown(attempt, value)
        if expected != (row.key, row.expected):
            row.expected, row.mark = f"here: {'  '.join(expected)}", "differs"


def _shown(attempt: JudgedRun, item: Any) -> str:
    return str(item) if attempt.answer.rules.format == "text" else legible(item)
