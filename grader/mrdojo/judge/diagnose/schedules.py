"""Causes of a failure that the laptop's schedule hides: the choices that break the job."""

from mrdojo.judge.diagnose import mappers, scripts
from mrdojo.judge.diagnose.combiners import broken_law
from mrdojo.judge.diagnose.experiments import Experiments

_BY_PASSES = {"skipped": "combiner-required", "twice": "combiner-not-repeatable"}


def cause(lab: Experiments) -> str | None:
    schedule, needed = lab.smallest.schedule, _choices_that_matter(lab)
    if "declared_files_only" in needed:
        return "undeclared-file"
    if "renamed_inputs" in needed:
        return "renamed-input"
    if "mixed_hashes" in needed:
        return "hash-order"
    if "combiner" in needed:
        if lab.can_experiment and (law := broken_law(lab)):
            return law
        if schedule.combiner in _BY_PASSES:
            return _BY_PASSES[schedule.combiner]
        return "value-order" if "order" in needed else _with_a_combiner_on_parts(lab)
    if "order" in needed:
        return "value-order"
    if "splits" in needed and lab.can_experiment and (found := mappers.place_in_the_split(lab)):
        return found
    if "isolated" in needed:
        return "shared-state"
    if "reducers" in needed:
        return (scripts.cause(lab) if lab.can_experiment else None) or "one-reducer"
    if "splits" in needed:
        return (_with_several_splits(lab) if lab.can_experiment else None) or "where-it-is-split"
    return None


def _choices_that_matter(lab: Experiments) -> set[str]:
    """The choices of the failing schedule, each of which the job is right without."""
    failed = lab.smallest
    return {
        name
        for name in failed.schedule.differences()
        if lab.judge.run(failed.case, failed.schedule.without(name), answer=failed.answer).passed
    }


def _with_a_combiner_on_parts(lab: Experiments) -> str | None:
    for passes, name in _BY_PASSES.items():
        if not lab.passes_with(combiner=passes):
            return name
    return None if lab.smallest.run.failure else "finished-early"


def _with_several_splits(lab: Experiments) -> str | None:
    if lab.has_combiner and lab.passes_with(combiner="skipped"):
        # Every value still passes the combiner once, so a new shape cannot be what goes wrong.
        return broken_law(lab, shapes_count=False) or "finished-early"
    if mappers.carries_across_lines(lab, lab.smallest.schedule.splits):
        return "carried-across-lines"
    return "finished-early" if mappers.yields_only_at_the_end(lab) else None
