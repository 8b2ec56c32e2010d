"""Causes of a failure on the laptop's schedule: the one change that makes the job pass."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.engine.messages import Probes
from mrdojo.engine.schedule import EACH_LINE
from mrdojo.job import words
from mrdojo.judge.diagnose.combiners import broken_law
from mrdojo.judge.diagnose.experiments import Experiments, decoded
from mrdojo.judge.diagnose.mappers import carries_across_lines
from mrdojo.judge.evidence import WIDTH
from mrdojo.judge.judge import InvalidCase

MAX_KEYS = 200


def bent_rule(lab: Experiments) -> str | None:
    """The rule of a cluster without which the job would be right."""
    steps = lab.smallest.run.steps
    if lab.mended_by(Probes(values_as_lists=True)):
        return "values-read-twice"
    if lab.mended_by(Probes(shared_state=True)):
        is_within_a_step = lab.mended_by(Probes(shared_state=True, within_steps=True))
        return "shared-state" if is_within_a_step else "state-between-steps"
    if any(step.counters() for step in steps) and lab.mended_by(Probes(own_counters=True)):
        return "counter-read-too-soon"
    if lab.has_combiner and lab.mended_by(combiner="skipped"):
        return broken_law(lab) or "combiner-changes-answer"
    if spellings := _two_spellings_of_a_key(lab):
        lab.facts["Two keys"] = "\n".join(text[:WIDTH] for text in spellings)
        return "equal-keys-differ"
    return _type_lost_in_json(lab)


def _two_spellings_of_a_key(lab: Experiments) -> tuple[str, str] | None:
    """Keys that Python holds to be equal, for which the reducer was called separately."""
    for step_run in lab.watched.steps:
        events = [event for task in step_run.reduces for event in task.events]
        texts = [event.key for event in events if event.kind == "in"][:MAX_KEYS]
        keys = {text: key for text in texts if (key := decoded(text)) is not None}
        for one, other in combinations(keys, 2):
            if keys[one] == keys[other]:
                return one, other
    return None


def _type_lost_in_json(lab: Experiments) -> str | None:
    events = [event for task in lab.watched.tasks for event in task.events if event.kind == "out"]
    sent = "\n".join(f"{event.key} {event.value}" for event in events)
    has_number_as_dict_key = re.search(r'[{ ]"-?[0-9]+": ', sent)
    if not (has_number_as_dict_key or "[" in sent) or not lab.mended_by(Probes(keep_types=True)):
        return None
    if lab.mended_by(order="reversed"):  # Pickles sort in another order, which may be the mend.
        return None
    return "int-key-became-text" if has_number_as_dict_key else "tuple-became-list"


def kinder_schedule(lab: Experiments) -> str | None:
    if lab.mended_by(order="reversed"):
        return "value-order"
    if lab.mended_by(splits=EACH_LINE) and carries_across_lines(lab, EACH_LINE):
        return "carried-across-lines"
    return None


def tidier_input(lab: Experiments) -> str | None:
    if not lab.judge.input_kind.is_prose:
        return None
    with suppress(InvalidCase):
        return _tidy_input_mends(lab)
    return None


def _tidy_input_mends(lab: Experiments) -> str | None:
    case = lab.smallest.case
    # Only the model knows whether a side file's lines matter, or just its words.
    for tidy in (_plain_lines, words) if case.side_files else ():
        change = _tidying_sides(tidy)
        alike = all(lab.judge.right_answer(change(f.case)) == f.answer for f in lab.failures)
        if alike and lab.mended_by(change=change):
            return "untidy-side-file"
    untidy = [line for _, line in case.documents() if line and line.split(" ") != words(line)]
    # A line with no words may trip the job in other ways, unless it made words of it.
    untidy = untidy if lab.smallest.comparison.extra else list(filter(words, untidy))
    if untidy and not lab.smallest.run.failure and lab.mended_by(change=_tidy_everything):
        return "own-tokeniser" if _tidying_keeps_the_keys(lab) else None
    return None


def _tidying_keeps_the_keys(lab: Experiments) -> bool:
    """Otherwise it has taken away part of the task, such as punctuation that is to be counted."""
    tidied = lab.judge.right_answer(_tidy_everything(lab.smallest.case))
    return [key for key, _ in tidied.pairs] == [key for key, _ in lab.smallest.answer.pairs]


def _plain_lines(text: str) -> list[str]:
    return [" ".join(found) for found in map(words, lines_of(text)) if found]


def _tidying_sides(tidy: Callable[[str], list[str]]) -> Callable[[Case], Case]:
    def change(case: Case) -> Case:
        sides = {name: text_of(dict.fromkeys(tidy(t))) for name, t in case.side_files.items()}
        return replace(case, side_files=sides)

    return change


def _tidy_everything(case: Case) -> Case:
    files = {name: text_of(_plain_lines(text)) for name, text in case.files.items()}
    return _tidying_sides(_plain_lines)(replace(case, files=files))
