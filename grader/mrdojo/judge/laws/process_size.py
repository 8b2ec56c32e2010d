"""The law of memory once more, for memory that Python does not count, such as SQLite's.

This looks at the size of a task's process from outside. That is a coarse measure, which needs
hundreds of thousands of lines, so it is taken only of a job that names a library with such memory.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from mrdojo.engine.messages import Probes, Task
from mrdojo.judge.findings import Figure
from mrdojo.judge.laws.memory import MemoryRule, largest_tasks
from mrdojo.judge.laws.runs import (
    CaseOfSize,
    Runs,
    Verdict,
    WentWrong,
    in_bytes,
    place_of,
    verdict_on,
)

# The standard modules with which a job can hold memory outside Python's count, or change the count.
UNCOUNTED_MODULES = ("sqlite3", "mmap", "ctypes", "tracemalloc")
FEWER_LINES, LINES = 4000, 16_000
FEW_REPLAYS, MANY_REPLAYS = 8, 40
# A system may hand out memory in pieces of 2 MB.
NOISE_BYTES = 4_500_000


def may_hold_uncounted_memory(files: dict[str, bytes], other_libraries: Iterable[str]) -> bool:
    code = [source for name, source in files.items() if name.endswith(".py")]
    names = {name.decode().lstrip("_") for name in re.findall(rb"\w+", b" ".join(code))}
    return not names.isdisjoint([*UNCOUNTED_MODULES, *other_libraries])


def process_size(runs: Runs, case_of: CaseOfSize, rule: MemoryRule) -> Verdict | None:
    """The verdict on the first task that grows too much, if there is one."""
    judged = runs.right(case_of(LINES))
    for_the_answer = rule.for_the_answer(runs.answer_to(case_of(FEWER_LINES)), judged.answer)
    allowed_for_each_line = for_the_answer / (LINES - FEWER_LINES)
    allowed = NOISE_BYTES + allowed_for_each_line * LINES * (MANY_REPLAYS - FEW_REPLAYS)

    def peak(task: Task, replays: int) -> int:
        """It is 0 if the job cannot take a record twice, which no challenge asks of it."""
        alone = replace(task.schedule, isolated=True)
        replayed = replace(task, schedule=alone, probes=Probes(replays=replays))
        outcome = runs.judge.job.run_again(judged.case.inputs(), replayed)
        if outcome.failure and outcome.failure.kind == "memory":
            raise WentWrong(replace(judged, run=replace(judged.run, failure=outcome.failure)))
        return 0 if outcome.failure else outcome.cost.peak_memory

    for task in largest_tasks(judged, rule.reducers_only):
        before = peak(task, FEW_REPLAYS)
        after = peak(task, MANY_REPLAYS) if before else 0
        if after - before > allowed:
            sentence = (
                f"With {MANY_REPLAYS // FEW_REPLAYS} times the input, a task's process grows by "
                f"{in_bytes(after - before)}. The limit is {in_bytes(allowed)}."
            )
            figure = Figure("bytes more of memory", after - before, allowed, sentence=sentence)
            rows = [
                ("Input", f"{LINES * FEW_REPLAYS:,} lines, then {LINES * MANY_REPLAYS:,}"),
                ("Process", f"{in_bytes(before)}, then {in_bytes(after)}"),
                ("Where", place_of(task)),
            ]
            return verdict_on(figure, rule.cause, rows)
    return None
