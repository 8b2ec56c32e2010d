"""Names the cause of a fault, and sets the two schedules beside their two answers."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from mrdojo.audit.oracle import Oracle
from mrdojo.audit.results import Fault
from mrdojo.audit.searching import has_idle_trouble
from mrdojo.audit.spelling import Shape
from mrdojo.audit.trials import CLUSTER
from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.catalog.challenges import Diagnosis
from mrdojo.catalog.reading import read_toml
from mrdojo.engine.results import explain
from mrdojo.judge import evidence
from mrdojo.judge.causes import describe_cause
from mrdojo.judge.diagnose import diagnose
from mrdojo.judge.diagnose.combiners import broken_law
from mrdojo.judge.diagnose.experiments import Experiments
from mrdojo.judge.judge import LAPTOP, InvalidCase, Judge, JudgedRun, OutOfTime

MAX_RECORDS_KEPT, MAX_INPUT_KEPT = 100, 100_000


@cache
def _own_causes() -> dict[str, Diagnosis]:
    return read_toml(Path(__file__).with_name("causes.toml"), dict[str, Diagnosis])


def words_for(cause: str) -> Diagnosis:
    return describe_cause(cause, _own_causes()) or _own_causes()["schedule"]


def fault_of(oracle: Oracle, judged: JudgedRun, cause: str | None = None) -> Fault:
    facts: dict[str, str] = {}
    if judged.case.first_docno:
        cause = "long-docnos"
    if not cause:
        with suppress(OutOfTime, InvalidCase):
            cause, facts = _diagnosed(oracle, judged)
    cause = cause or "schedule"
    words, failure = words_for(cause), judged.run.failure
    rows = [*evidence.case_rows(judged.case), *schedule_rows(oracle, judged)]
    rows += evidence.split_rows(judged)
    if failure:
        labels = judged.answer.labels
        records = [line.decode()[: evidence.WIDTH] for line in judged.answer.lines]
        rows.append((labels.expected, evidence.some_lines(records)))
        rows.append((labels.actual, explain(failure)))
    else:
        rows += evidence.answer_rows(judged)
    return Fault(
        cause=cause,
        title=words.title,
        hint=words.hint,
        mend=words.mend,
        evidence=evidence.as_table([*rows, *facts.items()]),
        input={name: text[:MAX_INPUT_KEPT] for name, text in judged.case.files.items()},
        schedule=judged.schedule,
        laptop_records=_some_records(judged.answer.lines),
        cluster_records=_some_records(judged.comparison.lines),
        error=explain(failure) if failure else "",
    )


def schedule_rows(oracle: Oracle, judged: JudgedRun) -> list[evidence.Row]:
    if judged.case.first_docno:
        return [("Laptop", "docnos are equally long"), ("Cluster", "docnos get a digit longer")]
    schedule = judged.schedule
    laptop = ["1 map task for each file", "1 reducer", "values in input order"]
    if oracle.job.has_combiner:
        laptop.append(evidence.describe_schedule(oracle.schedule) or "the combiner runs once")
    if schedule.isolated:
        laptop.append("tasks share their variables")
    cluster = evidence.describe_schedule(schedule) or "the combiner runs once"
    return [("Laptop", "; ".join(laptop)), ("Cluster", cluster)]


def _some_records(lines: list[bytes]) -> list[str]:
    return [line.decode() for line in sorted(lines)[:MAX_RECORDS_KEPT]]


def _diagnosed(oracle: Oracle, judged: JudgedRun) -> tuple[str | None, dict[str, str]]:
    """The causes that only an audit meets come first, and then the checks' own."""
    judge, differences = oracle.judge(), judged.schedule.differences()
    lab = Experiments(judge, judged, judged, own_diagnosis=None)
    if oracle.schedule != LAPTOP:
        return broken_law(lab) or "combiner-changes-answer", {}
    if set(differences) >= set(CLUSTER.differences()):
        return None, {}  # There was no time to find the difference that matters.
    if "isolated" in differences and "mixed_hashes" not in differences:
        return "shared-state", {}
    if differences == ["reducers"] and _prints_nothing_for_a_lone_key(judged):
        return "last-key", {}
    if "reducers" in differences and has_idle_trouble(judged.run) and _has_one_key(judged):
        return "idle-reducer", {}
    if differences == ["splits"] and _takes_any_first_line_for_a_header(judge, judged):
        return "header-by-position", {}
    is_script = "mapper" in oracle.job.steps[0].commands
    if differences == ["splits"] and is_script and not lab.mended_by(combiner="skipped"):
        return "where-it-is-split", {}
    cause, facts = diagnose(lab)
    if cause in (None, "only-when-large"):
        cause = "where-it-is-split" if "splits" in differences else None
    return cause, facts


def _has_one_key(judged: JudgedRun) -> bool:
    """Whether only one reducer of each step had work, so that no keys were parted."""
    busy = [[task for task in step.given if task.blocks] for step in judged.run.steps]
    return bool(judged.run.failure) or all(len(tasks) <= 1 for tasks in busy)


def _prints_nothing_for_a_lone_key(judged: JudgedRun) -> bool:
    found = judged.comparison
    if not found.missing or found.extra or found.different:
        return False
    return any(
        "reducer" in task.step.commands and task.blocks and not outcome.records_out
        for step_run in judged.run.steps
        for task, outcome in zip(step_run.given, step_run.tasks, strict=False)
    )


def _takes_any_first_line_for_a_header(judge: Judge, judged: JudgedRun) -> bool:
    """Whether a file's last line yields nothing when it comes first, but does after the first."""

    def mapped(name: str, lines: list[str]) -> int:
        run = judge.job.run(Case({name: text_of(lines)}).inputs(), LAPTOP)
        return sum(task.records_mapped for task in run.steps[0].maps)

    for name, text in judged.case.files.items():
        lines = lines_of(text)
        # Its first line must look like a header. Such a line seldom has a number in it.
        if len(lines) > 1 and not Shape.of(lines[0]).numbers and not mapped(name, lines[-1:]):
            return mapped(name, [lines[0], lines[-1]]) > 0
    return False
