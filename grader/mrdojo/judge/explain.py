"""Explains a failure: shrinks its input, finds its cause, and words the evidence."""

from collections.abc import Sequence
from itertools import islice

from mrdojo.catalog.cases import Case
from mrdojo.engine import results
from mrdojo.engine.schedule import Schedule
from mrdojo.judge import evidence
from mrdojo.judge.diagnose import diagnose
from mrdojo.judge.diagnose.experiments import Experiments, OwnDiagnosis
from mrdojo.judge.findings import Counterexample, Finding
from mrdojo.judge.judge import InvalidCase, Judge, JudgedRun, OutOfTime
from mrdojo.judge.shrink import USUAL_EFFORT, Effort, Shrinker


def explain(
    judge: Judge,
    failed: JudgedRun,
    own_diagnosis: OwnDiagnosis | None = None,
    other_cases: Sequence[Case] = (),
) -> Finding:
    """A cause that is read from the answer must fit any of `other_cases` that the job fails too."""
    smallest = smallest_failure(judge, failed)
    cause, facts = diagnose(Experiments(judge, failed, smallest, own_diagnosis, other_cases))
    failure = smallest.run.failure
    finding = Finding(diagnosis=cause, failure=failure, difference=evidence.what_differs(smallest))
    if failure and cause == "not-written":
        finding.text = failure.traceback
    elif failure and not smallest.run.steps:
        finding.text = results.explain(failure)
    else:
        finding.rows = evidence.all_rows(smallest, facts)
        if smallest.is_small and not smallest.is_runaway:
            finding.counterexample = Counterexample(smallest.case, smallest.schedule)
    return finding


def in_brief(failed: JudgedRun) -> Finding:
    """A failure in a line or two, for when an earlier one has been shown in full."""
    if failure := failed.run.failure:
        return Finding(failure.message, failure=failure, echo=True)
    return Finding(rows=list(islice(evidence.answer_rows(failed), 2)), echo=True)


def smallest_failure(judge: Judge, failed: JudgedRun, effort: Effort = USUAL_EFFORT) -> JudgedRun:
    if failed.is_runaway or not failed.run.steps:
        return failed  # It would be slow to run again, or it did not get as far as its input.
    smallest, ran_away = failed, False
    steps_left = effort.steps

    def fails_alike(case: Case, schedule: Schedule) -> bool:
        nonlocal smallest, ran_away, steps_left
        if ran_away or steps_left <= 0:
            return False
        try:
            candidate = judge.run(case, schedule)
        except InvalidCase:
            return False
        except OutOfTime:
            ran_away = True
            return False
        steps_left -= len(candidate.run.steps)
        ran_away = candidate.is_runaway
        # On the same input any failure is the same fault. On another, it may be a new one.
        is_alike = case is smallest.case or _symptom(candidate) == _symptom(smallest)
        if candidate.passed or ran_away or not is_alike:
            return False
        smallest = candidate
        return True

    Shrinker(failed.case, failed.schedule, fails_alike, judge.input_kind, effort).shrink()
    return smallest


def _symptom(judged: JudgedRun) -> tuple[str, str] | None:
    failure = judged.run.failure
    return (failure.kind, failure.error_type) if failure else None
