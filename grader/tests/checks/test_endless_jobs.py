"""Deep recursion and long chains of steps are stopped by a count, and never by the clock."""

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course
from mrdojo.checks.context import CheckContext
from mrdojo.checks.fixture.answers import AnswerChecks
from mrdojo.checks.settings import settings_for
from mrdojo.engine.messages import Piece
from mrdojo.engine.runners import graded
from mrdojo.engine.sandbox.limits import MAX_TASKS, Allowance
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.explain import explain, smallest_failure
from mrdojo.judge.shrink import Effort
from support import check, first_failure, write_job

CASE = Case.of("war and peace", "war")
RECURSION = """
import sys
sys.setrecursionlimit(10**9)
def deeper(calls):
    return 1 if calls == 0 else deeper(calls - 1)
"""
ROUNDS = """
def read(self, _, line):
    for word in words(line):
        yield word, {unit}
def add(self, word, counts):
    self.increment_counter("rounds", "run")
    yield word, sum(counts)
def steps(self):
    again = MRStep(reducer=self.add)
    return [MRStep(mapper=self.read, reducer=self.add), {steps}]
"""


@pytest.fixture(scope="module")
def context():
    context = CheckContext(settings_for(Course()))
    yield context
    context.close()


@pytest.fixture
def checks_of(context, tmp_path):
    def checks_of(steps="", unit="1", top=""):
        context.workers.reset()
        script = write_job(tmp_path, ROUNDS.format(steps=steps, unit=unit), top=top)
        return AnswerChecks(context, find("word-count"), script)

    return checks_of


@pytest.mark.parametrize(("unit", "at_import"), [("deeper(-1)", ""), ("1", "deeper(-1)")])
def test_endless_recursion_is_an_error_with_its_line(checks_of, unit, at_import):
    failure = checks_of(unit=unit, top=RECURSION + at_import).judged(CASE).run.failure
    assert failure.error_type == "RecursionError"
    assert "deeper(calls - 1)" in failure.traceback


def test_deep_recursion_that_ends_is_allowed(checks_of):
    assert checks_of(unit="deeper(40_000)", top=RECURSION).judged(CASE).passed


def test_too_many_fixed_rounds_are_refused_before_any_is_run(checks_of):
    run = checks_of("*repeat(*[again] * 5, times=200)").judged(CASE).run
    assert "at most 1,000 steps" in run.failure.message
    assert not run.steps


def test_rounds_that_a_counter_decides_are_counted_as_they_run(checks_of, monkeypatch):
    monkeypatch.setattr(graded, "MAX_STEPS_RUN", 20)
    run = checks_of("*repeat(again, while_counter=('rounds', 'run'))").judged(CASE).run
    assert "at most 20 steps" in run.failure.message
    assert len(run.steps) == 20
    assert checks_of("*repeat(again, times=19)").judged(CASE).passed


def test_tasks_add_up_over_runs_and_the_schedule_gets_no_blame(checks_of, monkeypatch):
    job = checks_of("again")
    monkeypatch.setattr(graded, "MAX_TASKS", 6)
    with job.counting_tasks_apart():
        assert job.judged(CASE).passed
        stopped = job.judged(CASE, Schedule(reducers=2))
        assert explain(job.judge, stopped).diagnosis == "too-many-steps"
    assert job.judged(CASE, Schedule(reducers=3)).passed


@pytest.mark.parametrize(
    ("steps", "number", "round_number", "count"),
    [(3, 1, 0, 1), (300, 1, 0, 4), (3, 1, 1, 6), (11, 10, 0, 6)],
)
def test_a_costly_task_counts_as_several(checks_of, steps, number, round_number, count):
    task = checks_of().judged(CASE).run.steps[0].given[0]
    task.split.piece, task.step_number, task.round = Piece(bytes(50_000)), number, round_number
    allowance = Allowance(1, 1, 1)
    assert allowance.take_task(task, steps) is None
    assert allowance.tasks == MAX_TASKS - count


def test_shrinking_stops_once_it_has_run_its_steps(checks_of):
    job = checks_of("*repeat(again, times=9)", unit="2")
    failed = job.judged(Case.of(*["war and peace"] * 16))
    assert smallest_failure(job.judge, failed, Effort(steps=10)).case.size > 50


@pytest.mark.slow
def test_a_check_names_the_limit_and_skips_the_rest(tmp_path):
    steps = "*repeat(again, times=200) * 6"
    _, result = check("word-count", write_job(tmp_path, ROUNDS.format(steps=steps, unit="1")))
    assert first_failure(result)["diagnosis"] == "too-many-steps"
    assert {each["status"] for each in result["checks"][1:]} == {"skipped"}


@pytest.mark.slow
def test_a_worker_is_replaced_before_its_garbage_adds_up(checks_of):
    pinned = "*[MRStep(reducer=self.add, jobconf={'mapreduce.job.reduces': 200})] * 6"
    run = checks_of(pinned, top="import os\nprint(os.getpid())").judged(CASE).run
    assert len({task.stdout.split()[0] for task in run.tasks if task.stdout}) > 1


@pytest.mark.parametrize(
    ("code", "is_shared"),
    [
        ("'a'.encode('unicode_escape')", True),
        ("import json.tool", True),
        ("import json.tool; json.left_behind = 1", False),
    ],
)
def test_a_worker_is_kept_after_a_task_that_only_imports(checks_of, code, is_shared):
    top = f"import os\nprint(os.getpid())\n{code}"
    run = checks_of("MRStep(reducer=self.add)", top=top).judged(CASE).run
    workers = {task.stdout.split()[0] for task in run.tasks if task.stdout}
    assert (len(workers) == 1) == is_shared
