"""Runs the combiner over one reducer's share of a spill, as often as the schedule says."""

from mrdojo.engine.shuffle import blocks
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.task.reading import GroupReader
from mrdojo.engine.task.reducing import in_value_order
from mrdojo.engine.task.work import Work

_WHOLE_PASSES = {"skipped": 0, "partial": 0, "once": 1, "nested": 1, "twice": 2}


def combined(work: Work, share: Batch) -> Batch:
    records, size = blocks.measured(work.task.step, share)
    work.outcome.records_mapped += records
    work.outcome.bytes_mapped += size
    passes = work.task.schedule.combiner
    if passes in ("partial", "nested"):
        first, second, left_as_it_is = _three_parts(work, share)
        parts = [_one_pass(work, first), _one_pass(work, second), left_as_it_is]
        share = blocks.merged(parts, work.task.step.keys)
    for _ in range(_WHOLE_PASSES[passes]):
        share = _one_pass(work, share)
    return share


def _one_pass(work: Work, share: Batch) -> Batch:
    if not share.keys:
        return share
    batch = in_value_order(work, blocks.merged([share], work.task.step.keys))
    with work.running("combiner", GroupReader([batch], work.grouping)) as output:
        return work.grouping.combined(output.lines())


def _three_parts(work: Work, share: Batch) -> list[Batch]:
    """Deal out each key's values: in order, as spills would, or at random."""
    parts = [Batch([], []) for _ in range(3)]
    for key, payload in zip(share.keys, share.payloads, strict=True):
        values = payload.split("\n")
        homes = work.random.choices(range(3), k=len(values))
        # Hadoop also combines while a reducer merges, over whichever map outputs it has.
        if work.task.schedule.order != "shuffled":
            homes.sort()
        for home in set(homes):
            dealt = [value for value, its in zip(values, homes, strict=True) if its == home]
            parts[home].keys.append(key)
            parts[home].payloads.append("\n".join(dealt))
    return parts
