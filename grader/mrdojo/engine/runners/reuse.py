"""Decides whether a task gets a new process, or one that has served other tasks of its job.

On a cluster every task has its own. But a new process is most of the cost of a small task, so a
worker is used again where the job cannot tell, or where the job is meant to find what it left.
"""

from mrdojo.engine.messages import Probes, Reuse, Task
from mrdojo.engine.runners.task_sizes import MIN_SPLIT_BYTES
from mrdojo.engine.sandbox.processes import can_fork
from mrdojo.engine.schedule import Schedule

FEW_TASKS = 8


def reuse_for(task: Task, is_graded: bool, is_sized_by_input: bool) -> Reuse:
    """How this task's worker may be shared. `is_sized_by_input` is true under `mrdojo run`."""
    if task.is_routine or not task.schedule.isolated:
        return "always" if task.probes.shared_modules else "if clean"
    if not (can_fork() or is_graded):
        return "if clean"  # A new interpreter for every task would be too slow.
    is_a_small_file = task.split is not None and task.bytes_in < MIN_SPLIT_BYTES
    if is_sized_by_input and is_a_small_file and task.number >= FEW_TASKS:
        return "without imports"
    return "never"


def ends_mappers(schedule: Schedule) -> bool:
    """Whether a step's workers are ended at its shuffle, so that no data can go round that."""
    return schedule.fresh_reducers


def leaves_state(probes: Probes) -> bool:
    """Whether a run keeps the job alive in its workers, so that they must end with the run."""
    return probes.shared_state or probes.shared_modules
