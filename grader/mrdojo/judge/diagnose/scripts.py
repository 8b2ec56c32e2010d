"""Experiments on a reducer that is a Streaming script, which has to group its own lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Piece, Task
from mrdojo.engine.results import Run
from mrdojo.engine.shuffle import blocks
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.shuffle.codec import readable
from mrdojo.judge.diagnose.experiments import Experiments, disguised
from mrdojo.judge.evidence import WIDTH
from mrdojo.judge.judge import RunnableJob

# The first field of a line whose fields are parted by something else than a tab.
_FIRST_FIELD = re.compile(r"[^ ,;:|]+(?=[ ,;:|])")
MOST_FIELDS = 20  # Each costs a run of the reducer.

Group = tuple[str, str]  # a key, and its lines as the shuffle holds them


@dataclass
class Reducer:
    """One reduce task of a run, which can be given other keys."""

    job: RunnableJob
    case: Case
    task: Task

    def groups(self) -> list[Group]:
        """Each of its keys, in order, with that key's lines."""
        batch = blocks.merged(list(map(blocks.from_block, self.task.blocks)), self.task.step.keys)
        return list(zip(batch.keys, batch.payloads, strict=True))

    def output(self, keys: list[Group]) -> Counter[bytes] | None:
        """The lines that it prints for these keys in this order, or None if it crashes."""
        batch = Batch([key for key, _ in keys], [lines for _, lines in keys])
        # In a single block, the keys are not sorted again.
        given = list(blocks.to_blocks(batch, self.task.number, 1 << 40, Piece))
        outcome = self.job.run_again(self.case.inputs(), replace(self.task, blocks=given))
        return None if outcome.failure else Counter(outcome.output.read().splitlines())


def cause(lab: Experiments) -> str | None:
    """Why a script's answer changes with the number of reducers."""
    failed = lab.smallest
    if lost := lost_last_key(lab.judge.job, failed.case, failed.run):
        lab.facts.update(lost)
        return "last-key"
    if line := _line_that_needs_a_tab(list(_reducers(lab.judge.job, failed.case, failed.run))):
        lab.facts["Mapper"] = f"prints {line[:WIDTH]}\nAll of that line is the key."
        return "no-tab"
    return None


def lost_last_key(job: RunnableJob, case: Case, run: Run) -> dict[str, str]:
    """The evidence, if a reducer prints its last key's record only once another key follows.

    No schedule is compared here, so this finds the fault in a job with one reducer too.
    """
    for reducer in _reducers(job, case, run):
        keys = reducer.groups()
        last, as_it_is = keys[-1], reducer.output(keys)
        if as_it_is is None:
            continue
        # Two different keys are tried, since a record that depends on the next key is not lost.
        followers = dict.fromkeys([keys[0], _renamed(last, 1), _renamed(last, 2)])
        others = [follower for follower in followers if follower[0] != last[0]][:2]
        outputs = [reducer.output([*keys, follower]) for follower in others]
        if len(outputs) < 2 or not outputs[0] or outputs[0] != outputs[1]:
            continue
        gained = list(outputs[0] - as_it_is)
        name = last[0].split("\t")[0]
        if outputs[0] >= as_it_is and any(name.encode("latin-1") in line for line in gained):
            return {
                "Last key": readable(last[0])[:WIDTH],
                "Not printed": gained[0].decode(errors="replace")[:WIDTH],
                "Experiment": "The reducer prints that line once any other key follows.",
            }
    return {}


def _line_that_needs_a_tab(reducers: list[Reducer]) -> str:
    """A line with no tab, if the job would be right with the line's first field for its key."""
    by_field: dict[str, list[Group]] = defaultdict(list)
    homes: dict[str, set[int]] = defaultdict(set)
    for reducer in reducers:
        for key, lines in reducer.groups():
            field = _FIRST_FIELD.match(key)
            if not field or any("\t" in line.rstrip("\t") for line in lines.split("\n")):
                return ""
            by_field[field[0]].append((key, lines))
            homes[field[0]].add(reducer.task.number)
    parted = [field for field in homes if len(homes[field]) > 1]
    if not parted or len(by_field) > MOST_FIELDS:
        return ""
    # With one more field, a reducer that picks the best of all fields cannot pass by chance.
    example = by_field[parted[0]][0]
    by_field.setdefault(disguised(parted[0]), [_renamed(example, 1)])
    shares = [sorted(groups) for groups in by_field.values()]
    together = reducers[0].output([group for share in shares for group in share])
    apart = Counter[bytes]()
    for share in shares:
        apart += reducers[0].output(share) or Counter()
    return readable(example[0]) if apart and apart == together else ""


def _reducers(job: RunnableJob, case: Case, run: Run) -> Iterator[Reducer]:
    for step_run in run.steps:
        for task in step_run.given:
            if task.blocks and "reducer" in task.step.commands:
                yield Reducer(job, case, task)


def _renamed(group: Group, shift: int) -> Group:
    """The same lines under a key of the same form."""
    old, new = group[0], disguised(group[0], shift)
    # Each line stands behind a mark of one character.
    lines = [line[:1] + line[1:].replace(old, new, 1) for line in group[1].split("\n")]
    return new, "\n".join(lines)
