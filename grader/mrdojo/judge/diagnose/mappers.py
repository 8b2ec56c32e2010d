"""Experiments on the first mapper: does what it yields for a line depend on the lines before?"""

import re
from collections import Counter
from dataclasses import replace

from mrdojo.catalog.cases import lines_of, text_of
from mrdojo.engine.results import Run
from mrdojo.judge.diagnose.experiments import Experiments, disguised
from mrdojo.judge.evidence import WIDTH
from mrdojo.judge.judge import LAPTOP

Records = Counter[str]


class _Crashed(Exception):
    """The mapper cannot take the lines of an experiment, which therefore shows nothing."""


def place_in_the_split(lab: Experiments) -> str | None:
    """The cause, if the mapper goes by how many lines came before, whatever they held."""
    for name, text in lab.smallest.case.files.items():
        lines = lines_of(text)
        if len(lines) < 2:
            continue
        try:
            if cause := _place_of_a_line(lab, name, lines[0], lines[-1]):
                return cause
        except _Crashed:
            continue
    return None


def _place_of_a_line(lab: Experiments, file: str, first: str, line: str) -> str | None:
    def mapped(*lines: str) -> Records:
        run = lab.watch(replace(lab.smallest.case, files={file: text_of(lines)}), LAPTOP)
        if not run.steps or any(task.failure for task in run.steps[0].maps):
            raise _Crashed
        while_reading, afterwards = _map_output(run)
        return while_reading + afterwards

    def added_after(earlier: str) -> Records:
        return mapped(earlier, line) - mapped(earlier)

    as_first, as_second = mapped(line), added_after(first)
    other = disguised(first)
    if not as_second or as_first == as_second or other == first or added_after(other) != as_second:
        return None
    if as_first == mapped() and as_first == mapped(first):
        cause = "header-by-position"
    elif _is_numbered_one_higher(as_first, as_second):
        cause = "line-numbers-restart"
    else:
        return None
    lab.facts["Mapper"] = (
        f"For the line {line[:WIDTH]}\n"
        f"  as the first of its task:   {_in_short(as_first - as_second)}\n"
        f"  as the second of its task:  {_in_short(as_second - as_first)}"
    )
    return cause


def _is_numbered_one_higher(before: Records, after: Records) -> bool:
    """Whether the records are the same, but for numbers that have gone up by 1."""
    old, new = (re.split(r"([0-9]{1,18})", "\n".join(records)) for records in (before, after))
    if old[::2] != new[::2]:  # These are the stretches between the numbers.
        return False
    return {int(b) - int(a) for a, b in zip(old[1::2], new[1::2], strict=True)} - {0} == {1}


def _in_short(records: Records) -> str:
    return next(iter(records), "(nothing)")[:WIDTH]


def carries_across_lines(lab: Experiments, splits: int) -> bool:
    """Whether the mapper yields line by line, and yields other records when the input is split."""
    whole, at_the_end = _when_split(lab, 1)
    return not at_the_end and whole != _when_split(lab, splits)[0]


def yields_only_at_the_end(lab: Experiments) -> bool:
    """Whether a mapper in Python sums up its whole task. A script does not show when it yields."""
    step = lab.smallest.run.steps[0].step
    if "mapper" in step.commands:
        return False
    while_reading, at_the_end = _when_split(lab, 1)
    return bool(at_the_end) and not while_reading


def _when_split(lab: Experiments, splits: int) -> tuple[Records, Records]:
    return _map_output(lab.watch(lab.smallest.case, replace(lab.smallest.schedule, splits=splits)))


def _map_output(run: Run) -> tuple[Records, Records]:
    """What the first step's mappers yield while they read their lines, and at other times."""
    while_reading, afterwards = Records(), Records()
    for task in (task for step_run in run.steps[:1] for task in step_run.maps):
        is_reading = False
        for event in (event for event in task.events if event.stage == "mapper"):
            if event.kind == "out":
                (while_reading if is_reading else afterwards)[f"{event.key}  {event.value}"] += 1
            else:
                is_reading = event.kind == "in"
    return while_reading, afterwards
