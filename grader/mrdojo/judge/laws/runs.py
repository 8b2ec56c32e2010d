"""What the laws share: runs whose answer is right, and the words for what was measured."""

from collections.abc import Callable
from dataclasses import dataclass

from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Failure, Probes, Task
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.compare import Answer
from mrdojo.judge.evidence import Row
from mrdojo.judge.findings import Figure, Finding
from mrdojo.judge.judge import LAPTOP, UNWATCHED, Judge, JudgedRun


class WentWrong(Exception):
    """A run that was to be measured crashed, was stopped, or gave the wrong answer."""

    def __init__(self, judged: JudgedRun) -> None:
        self.judged = judged


@dataclass
class Runs:
    """Runs one job. A figure means nothing unless the answer is right."""

    judge: Judge
    answer_to: Callable[[Case], Answer]

    def right(
        self,
        case: Case,
        schedule: Schedule = LAPTOP,
        probes: Probes = UNWATCHED,
        task_seconds: float | None = None,
    ) -> JudgedRun:
        judged = self.judge.run(case, schedule, probes, self.answer_to(case), task_seconds)
        if not judged.passed:
            raise WentWrong(judged)
        return judged


@dataclass
class Verdict:
    figure: Figure | None
    finding: Finding | None = None  # if the job is over the limit


def verdict_on(figure: Figure, cause: str, rows: list[Row], at: Failure | None = None) -> Verdict:
    """The rows are the evidence, and `at` is where the job was stopped, if it was."""
    if figure.value <= figure.budget and not figure.stopped:
        return Verdict(figure)
    if at and at.traceback:
        rows = [*rows, ("Stopped at", at.traceback)]
    return Verdict(figure, Finding(str(figure), cause, stopped_at=at, rows=rows))


def in_bytes(size: float) -> str:
    if size < 1000:
        return "1 byte" if size == 1 else f"{size:.0f} bytes"
    return f"{size / 1000:.3g} kB" if size < 999_500 else f"{size / 1e6:,.1f} MB"


def sizes_of(small: Case, large: Case) -> Row:
    def described(case: Case) -> str:
        lines = sum(text.count("\n") for text in case.files.values())
        size = in_bytes(sum(map(len, case.files.values())))
        return f"{lines:,} lines ({size})" if lines != 1 else f"1 line ({size})"

    return "Input", f"{described(small)}, then {described(large)}"


def stage_of(task: Task) -> str:
    return "mapper" if task.split else "reducer"


def place_of(task: Task, part: str = "") -> str:
    """A task and its method, in words. A part is a name such as `mapper_init`."""
    methods = task.step.methods
    method = methods.get(part) or methods.get(stage_of(task))
    place = f"a {'map' if task.split else 'reduce'} task of step {task.step_number + 1}"
    return f"{place}, in the method {method}" if method else place
