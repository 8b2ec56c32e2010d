"""Names the cause of a fault, and sets the two schedules beside their two answers."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from mrdojo.audit.compare import Shape
from mrdojo.audit.report import Fault
from mrdojo.audit.search import CLUSTER, Baseline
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


def fault_of(baseline: Baseline, judged: JudgedRun, cause: str | None = None) -> Fault:
    facts: dict[str, str] = {}
    if judged.case.first_docno:
        cause = "long-docnos"
    elif not cause and judged.comparison.misplaced is not None:
        cause = "record-order"
    if not cause:
        with suppress(OutOfTime, InvalidCase):
            cause, facts = _diagnosed(baseline, judged)
    cause = cause or "schedule"
    words, failure = words_for(cause), judged.run.failure
    rows = [*evidence.case_rows(judged.case), *schedule_rows(baseline, judged)]
    rows += evidence.split_rows(judged)
    if failure:
        labels = judged.answer.labels
        rows.append((labels.expected, shown_records(judged.answer.lines)))
        rows.append((labels.actual, explain(failure)))
    else:
        rows += answer_rows(judged)
    return Fault(
        cause=cause,
        title=words.title,
        hint=words.hint,
        mend=words.mend,
        rows=[*rows, *facts.items()],
        input={name: text[:MAX_INPUT_KEPT] for name, text in judged.case.files.items()},
        schedule=judged.schedule,
        first_records=_some_records(judged.answer.lines),
        laptop_records=_some_records(judged.answer.lines),
        cluster_records=_some_records(judged.comparison.lines),
        error=explain(failure) if failure else "",
    )


def answer_rows(judged: JudgedRun) -> list[evidence.Row]:
    """The records in which the two runs differ."""
    place, labels = judged.comparison.misplaced, judged.answer.labels
    if place is None:
        return list(evidence.answer_rows(judged))
    first, second = judged.answer.lines[place:], judged.comparison.lines[place:]
    return [(labels.expected, shown_records(first)), (labels.actual, shown_records(second))]


def shown_records(lines: list[bytes]) -> str:
    return evidence.some_lines([ln.decode().replace("\t", "  ")[: evidence.WIDTH] for ln in lines])


def schedule_rows(baseline: Baseline, judged: JudgedRun) -> list[evidence.Row]:
    if judged.case.first_docno:
        return [("First run", "docnos are equally long"), ("Second run", "they get a digit longer")]
    schedule = judged.schedule
    first = ["1 map task for each file", "1 reducer", "values in input order"]
    if baseline.job.has_combiner:
        first.append(evidence.describe_schedule(baseline.schedule) or "the combiner runs once")
    if schedule.isolated:
        first.append("tasks share their variables")
    second = evidence.describe_schedule(schedule) or "the combiner runs once"
    return [("First run", "; ".join(first)), ("Second run", second)]


def _some_records(lines: list[bytes]) -> list[str]:
    return [line.decode() for line in sorted(lines)[:MAX_RECORDS_KEPT]]


def _diagnosed(baseline: Baseline, judged: JudgedRun) -> tuple[str | None, dict[str, str]]:
    """The causes that only an audit meets come first, and then the checks' own."""
    judge, differences = baseline.judge(), judged.schedule.differences()
    lab = Experiments(judge, judged, judged, own_diagnosis=None)
    if baseline.schedule != LAPTOP:
        return broken_law(lab) or "combiner-changes-answer", {}
    if set(differences) >= set(CLUSTER.differences()):
        return None, {}  # There was no time to find the difference that matters.
    if differences == ["renamed_inputs"]:
        return "renamed-input", {}
    if "isolated" in differences and "mixed_hashes" not in differences:
        return "shared-state", {}
    if differences == ["reducers"] and _prints_nothing_for_a_lone_key(judged):
        return "last-key", {}
    if differences == ["splits"] and _takes_any_first_line_for_a_header(judge, judged):
        return "header-by-position", {}
    is_script = "mapper" in baseline.job.steps[0].commands
    if differences == ["splits"] and is_script and not lab.mended_by(combiner="skipped"):
        return "where-it-is-split", {}
    cause, facts = diagnose(lab)
    if cause in (None, "only-when-large"):
        cause = "where-it-is-split" if "splits" in differences else None
    return cause, facts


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
