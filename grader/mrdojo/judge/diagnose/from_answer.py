"""Causes that show in the shape of a wrong answer."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mrdojo.catalog.outputs import OutputRules
from mrdojo.judge.compare import Comparison
from mrdojo.judge.diagnose.experiments import Experiments, OwnDiagnosis
from mrdojo.judge.judge import InvalidCase, Judge, JudgedRun


def cause(lab: Experiments) -> str | None:
    found, own = lab.smallest.comparison, lab.own_diagnosis
    if lab.smallest.run.failure:
        return None
    if found.malformed is not None:
        return "output-format"
    if found.misplaced is not None:
        return "output-order"
    if _is_json_for_text(found):
        return "json-for-text"

    def agreed(rule: Callable[[JudgedRun], set[str]]) -> str | None:
        causes = set.intersection(*map(rule, lab.witnesses))
        return causes.pop() if len(causes) == 1 else None

    tasks = lab.watched.tasks
    unflushed = any(task.unflushed and not task.records_mapped for task in tasks)
    if not any(witness.comparison.actual for witness in lab.witnesses):
        if unflushed:
            return "never-flushed"
        yielded = any(task.records_out for step in lab.watched.steps for task in step.reduces)
        printed = not yielded and any(task.stdout for task in tasks)
        return agreed(lambda w: _own(own, w)) or ("print-for-yield" if printed else None)
    if found.repeated:
        return "repeated-key"
    return (
        agreed(lambda witness: _own(own, witness))
        or agreed(_misordering)
        or agreed(lambda witness: _ignored_option(lab.judge, witness))
        or ("never-flushed" if unflushed else None)
    )


def _is_json_for_text(found: Comparison) -> bool:
    """Whether plain lines were asked for, and the job's have JSON's quotes or brackets."""
    if found.answer.rules.format != "text":
        return False
    try:
        for line in found.lines:
            OutputRules("json").read(line.decode())
    except ValueError:
        return False
    given, right = b"".join(found.lines), b"".join(found.answer.lines)
    return any(sign in given and sign not in right for sign in (b'"', b"["))


def _own(own: OwnDiagnosis | None, judged: JudgedRun) -> set[str]:
    try:
        found = own(judged.case, judged.answer.records, judged.comparison.actual) if own else ()
        return {found} if isinstance(found, str) else set(found or ())
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return set()  # A challenge's rule may take the shape of the answer for granted.


def _ignored_option(judge: Judge, judged: JudgedRun) -> set[str]:
    for name in judged.case.options:
        others = {key: value for key, value in judged.case.options.items() if key != name}
        with suppress(InvalidCase):
            without = judge.right_answer(replace(judged.case, options=others))
            if (
                without.sorted_lines
                == sorted(judged.comparison.lines)
                != judged.answer.sorted_lines
            ):
                return {"ignored-option"}
    return set()


def _misordering(judged: JudgedRun) -> set[str]:
    found = judged.comparison
    pairs = [_misordered(expected, actual) for _, expected, actual in found.different]
    if found.missing or found.extra or not (pairs and all(pairs)):
        return set()
    as_text = all(pair and pair[1] == sorted(pair[0], key=_as_text) for pair in pairs)
    return {"sorted-as-text" if as_text else "wrong-order"}


def _as_text(item: Any) -> list[str]:
    """A sort key only for items that start with a number; others never match it by chance."""
    fields = item if isinstance(item, list) else [item]
    return list(map(str, fields)) if fields and type(fields[0]) is int else []


def _misordered(expected: Any, actual: Any) -> tuple[list[Any], list[Any]] | None:
    """The one list inside two values that holds the same items in another order."""
    if not (isinstance(expected, list) and isinstance(actual, list)):
        return None
    if all(isinstance(item, list) for item in expected):
        same_items = sorted(map(json.dumps, expected)) == sorted(map(json.dumps, actual))
        return (expected, actual) if same_items else None
    unlike = [pair for pair in zip(expected, actual, strict=False) if pair[0] != pair[1]]
    return _misordered(*unlike[0]) if len(unlike) == 1 and len(expected) == len(actual) else None
