"""Causes of a failure that the laptop's schedule hides: the one choice that breaks the job."""

from mrdojo.engine.messages import Probes
from mrdojo.judge.diagnose.combiners import broken_law
from mrdojo.judge.diagnose.experiments import Experiments

_BY_PASSES = {"skipped": "combiner-required", "twice": "combiner-not-repeatable"}


def cause(lab: Experiments) -> str | None:
    schedule = lab.smallest.schedule
    if lab.smallest.is_runaway or not schedule.differences():
        return None
    if schedule.declared_files_only:
        return "undeclared-file"
    if schedule.mixed_hashes:
        return "hash-order"
    if schedule.combiner != "once":
        unsure = lab.smallest.run.failure or schedule.order != "input"
        on_a_part = None if unsure else "finished-early"
        seen = broken_law(lab) if lab.can_experiment else None
        return seen or _BY_PASSES.get(schedule.combiner, on_a_part)
    if schedule.order != "input":
        return "value-order"
    if schedule.reducers != 1:
        return "one-reducer"
    if schedule.isolated:
        return "shared-state"
    return _from_splitting(lab) if lab.can_experiment else None


def _from_splitting(lab: Experiments) -> str | None:
    if lab.mended_by(Probes(shared_state=True)):
        return "shared-state"
    if lab.has_combiner and lab.mended_by(combiner="skipped"):
        return broken_law(lab) or "finished-early"
    line_by_line, at_the_end = lab.map_output(splits=1)
    if at_the_end and not line_by_line:
        return "finished-early"
    if not at_the_end and line_by_line != lab.map_output(lab.smallest.schedule.splits)[0]:
        return "carried-across-lines"
    return broken_law(lab) if lab.has_combiner else None
