"""Causes of a failure on the laptop's schedule: the one change that makes the job pass."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.engine.messages import Probes
from mrdojo.engine.schedule import EACH_LINE
from mrdojo.job import words
from mrdojo.judge.diagnose.combiners import broken_law, decoded
from mrdojo.judge.diagnose.experiments import Experiments
from mrdojo.judge.judge import InvalidCase

MAX_KEYS = 200


def waived_rule(lab: Experiments) -> str | None:
    if lab.mended_by(Probes(values_as_lists=True)):
        return "values-read-twice"
    if lab.mended_by(Probes(shared_state=True)):
        return "shared-state"
    if lab.has_combiner and lab.mended_by(combiner="skipped"):
        return broken_law(lab) or "combiner-changes-answer"
    if _splits_equal_keys(lab):
        return "equal-keys-differ"
    sent = [e.value for task in lab.watched.tasks for e in task.events if e.kind == "out"]
    has_containers = any(value[:1] in "[{" for value in sent)
    if (has_containers or lab.smallest.run.failure) and lab.mended_by(Probes(keep_types=True)):
        return "int-key-became-text" if any("{" in value for value in sent) else "tuple-became-list"
    return None


def _splits_equal_keys(lab: Experiments) -> bool:
    """Whether reducers were called more than once for keys that Python holds to be equal."""
    for step_run in lab.watched.steps:
        events = [event for task in step_run.reduces for event in task.events]
        keys = [decoded(event.key) for event in events if event.kind == "in"][:MAX_KEYS]
        if any(keys.count(key) > 1 for key in keys if key is not None):
            return True
    return False


def kinder_schedule(lab: Experiments) -> str | None:
    if lab.mended_by(order="reversed"):
        return "value-order"
    if lab.mended_by(splits=EACH_LINE) and lab.map_output(1)[0] != lab.map_output(EACH_LINE)[0]:
        return "carried-across-lines"
    return None


def tidier_input(lab: Experiments) -> str | None:
    if not lab.judge.input_kind.is_prose:
        return None
    with suppress(InvalidCase):
        return _from_tidying(lab)
    return None


def _from_tidying(lab: Experiments) -> str | None:
    case = lab.smallest.case
    # Only the model knows whether a side file's lines matter, or just its words.
    for tidy in (_plain_lines, words) if case.side_files else ():
        change = _tidying_sides(tidy)
        alike = all(lab.judge.right_answer(change(w.case)) == w.answer for w in lab.witnesses)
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
