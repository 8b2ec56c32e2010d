"""Causes that show in a wrong answer: one mistake must account for it on every input tried."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mrdojo.catalog.outputs import OutputRules
from mrdojo.engine.results import Run
from mrdojo.judge.compare import Comparison, same
from mrdojo.judge.diagnose.experiments import Experiments, OwnDiagnosis
from mrdojo.judge.judge import InvalidCase, Judge, JudgedRun

FEW_PLACES, MOST_PLACES, LEAST_ROUNDED = 2, 12, 3


def cause(lab: Experiments) -> str | None:
    found = lab.smallest.comparison
    if lab.smallest.run.failure:
        return None
    if found.malformed is not None:
        return "output-format"

    def on_every_input(rule: Callable[[JudgedRun], set[str]]) -> set[str]:
        return set.intersection(*map(rule, lab.wrong_answers))

    def own() -> str | None:
        causes = on_every_input(lambda judged: _own(lab.own_diagnosis, judged))
        return causes.pop() if len(causes) == 1 else None

    if found.misplaced is not None:
        return own() or ("wrong-tie" if _only_ties_are_misplaced(lab) else "output-order")
    if _is_json_for_text(found):
        return "json-for-text"
    if _stores_and_never_yields(lab):
        return "never-flushed"
    if not any(judged.comparison.lines for judged in lab.wrong_answers):
        return own() or ("print-for-yield" if _prints_and_never_yields(lab.watched) else None)
    if found.repeated:
        return "repeated-key"
    if name := own():
        return name
    if _is_rounded(lab):
        return "rounded"
    if order := on_every_input(_misordering):
        if "sorted-as-text" in order:
            return "sorted-as-text"
        return "wrong-tie" if _only_ties_are_misplaced(lab) else "wrong-order"
    if options := on_every_input(lambda judged: _ignored_options(lab.judge, judged)):
        lab.facts["Ignored"] = " or ".join(f"--{name}" for name in sorted(options))
        return "ignored-option"
    return None


def _stores_and_never_yields(lab: Experiments) -> bool:
    def is_so(run: Run) -> bool:
        return any(task.unflushed and not task.records_mapped for task in run.tasks)

    others = lab.failures[1:]
    return is_so(lab.watched) and all(is_so(lab.watch(f.case, f.schedule)) for f in others)


def _prints_and_never_yields(run: Run) -> bool:
    """Whether the tasks in which the records are lost are ones that print."""
    for tasks in (tasks for step in run.steps for tasks in (step.maps, step.reduces) if tasks):
        if not any(task.records_out for task in tasks):
            return any(task.stdout for task in tasks)
    return False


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


def _ignored_options(judge: Judge, judged: JudgedRun) -> set[str]:
    """Each option without which the job's answer would be the right one."""
    ignored = set()
    for name in judged.case.options:
        others = {key: value for key, value in judged.case.options.items() if key != name}
        with suppress(InvalidCase):
            without = judge.right_answer(replace(judged.case, options=others))
            if without.sorted_lines == sorted(judged.comparison.lines):
                ignored.add(name)
    return ignored


def _is_rounded(lab: Experiments) -> bool:
    """Whether rounding the right answer to some number of places gives the job's, every time."""
    found = [judged.comparison for judged in lab.wrong_answers]
    if any(one.missing or one.extra or one.repeated or not one.different for one in found):
        return False
    wrong = [difference for one in found for difference in one.different]
    is_varied = len({json.dumps(difference.actual) for difference in wrong}) >= LEAST_ROUNDED
    # To a few places, any number that is nearly right may look rounded by chance.
    for places in range(0 if is_varied else FEW_PLACES + 1, MOST_PLACES + 1):
        if all(_rounds_to(right, given, places) for _, right, given in wrong):
            lab.facts["Rounded"] = f"to {places} decimal place{'' if places == 1 else 's'}"
            return True
    return False


def _rounds_to(right: Any, given: Any, places: int) -> bool:
    if isinstance(right, float) and type(given) in (int, float) and abs(given) < 1e300:
        # A number that lies halfway may go either way.
        is_near = abs(right - given) <= 0.5001 * 10.0**-places
        return bool(is_near and given == round(given, places))
    if isinstance(right, list) and isinstance(given, list) and len(right) == len(given):
        return all(_rounds_to(*items, places) for items in zip(right, given, strict=True))
    if isinstance(right, dict) and isinstance(given, dict) and right.keys() == given.keys():
        return all(_rounds_to(right[key], given[key], places) for key in right)
    return same(right, given)


def _only_ties_are_misplaced(lab: Experiments) -> bool:
    """Whether the right order goes by a number, and the job's differs only where that is equal."""
    orders = [pair for judged in lab.wrong_answers for pair in _orders(judged.comparison)]
    width = min((len(item) for right, _ in orders for item in right), default=0)
    for place in range(width):
        rights = [[item[place] for item in right] for right, _ in orders]
        givens = [[item[place] for item in given] for _, given in orders]
        are_numbers = all(type(field) in (int, float) for fields in rights for field in fields)
        # A number that is the same everywhere does not show what the order goes by.
        if are_numbers and rights == givens and any(len(set(fields)) > 1 for fields in rights):
            for is_falling in (False, True):
                if all(fields == sorted(fields, reverse=is_falling) for fields in rights):
                    return True
    return False


def _orders(found: Comparison) -> list[tuple[list[Any], list[Any]]]:
    """Each list that the job has in the wrong order, after the same list in the right one."""
    if found.misplaced is not None:
        return [(found.answer.pairs, found.pairs)]
    pairs = (_misordered(expected, actual) for _, expected, actual in found.different)
    return [pair for pair in pairs if pair]


def _misordering(judged: JudgedRun) -> set[str]:
    found = judged.comparison
    orders = _orders(found)
    if found.missing or found.extra or not orders or len(orders) != len(found.different):
        return set()
    is_as_text = all(given == sorted(right, key=_as_text) for right, given in orders)
    return {"wrong-order", "sorted-as-text"} if is_as_text else {"wrong-order"}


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
