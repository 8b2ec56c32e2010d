"""Steps that are repeated: on the engine, under the grader's rules, and on mrjob's own runners."""

import pytest

from mrdojo.catalog.course import Course
from mrdojo.checks.settings import settings_for
from mrdojo.engine.messages import Probes
from mrdojo.engine.results import explain
from mrdojo.engine.runners.graded import GradedJob, Inputs
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import EACH_LINE, Schedule
from mrdojo.judge.diagnose import crashes
from mrdojo.judge.judge import UNWATCHED
from support import (
    HALVING,
    assert_clear_error,
    job_source,
    lines_of,
    mrdojo,
    python,
    records_of,
    write,
    write_job,
)

NOTES = [[1, 2], [2, 1], [3, 1], [4, 0]]
DOUBLING = """
def read(self, _, line):
    yield "n", int(line)
def double(self, key, numbers):
    self.increment_counter("rounds", "run")
    yield key, 2 * sum(numbers)
def steps(self):
    first, again = MRStep(mapper=self.read), MRStep(reducer=self.double)
    return [{steps}]
"""


@pytest.fixture(scope="module")
def graded():
    with WorkerPool(settings_for(Course()).rules) as workers:

        def run(body, text="1\n", base="LineJob", probes=UNWATCHED, **schedule):
            workers.reset()
            job = GradedJob("job.py", {"job.py": job_source(body, base).encode()}, workers, 5)
            return job.run(Inputs({"input": text.encode()}, []), Schedule(**schedule), probes)

        yield run


def output_of(run):
    assert not run.failure, explain(run.failure)
    return b"".join(piece.data for piece in run.output).decode()


@pytest.mark.slow
def test_a_counter_ends_the_loop_and_reaches_the_next_step(tmp_path):
    job, text = write_job(tmp_path, HALVING), write(tmp_path / "in", "8\n6\n5\n")
    finished = mrdojo("run", job, text)
    assert records_of(finished) == records_of(python(job, text)) == {1: NOTES, 3: NOTES, 5: NOTES}
    assert "Step 2, in all 4 rounds" in finished.stderr


@pytest.mark.slow
@pytest.mark.parametrize("runner", ["inline", "local"])
def test_a_job_may_end_in_a_loop_of_one_step(runner, tmp_path):
    job = write_job(tmp_path, DOUBLING.format(steps="first, *repeat(again, times=3)"))
    assert lines_of(python(job, "-r", runner, "--num-cores=1", stdin="1\n")) == ['"n"\t8']


@pytest.mark.slow
def test_a_runner_that_cannot_loop_says_so(tmp_path):
    finished = python(write_job(tmp_path, HALVING), "-r", "spark", stdin="1\n")
    assert_clear_error(finished, "cannot repeat steps")


@pytest.mark.slow
def test_every_round_knows_its_place_under_any_schedule(graded):
    run = graded(HALVING, "8\n6\n5\n", splits=EACH_LINE, reducers=13, isolated=True)
    assert sorted(output_of(run).splitlines()) == [f"{n}\t{NOTES}" for n in (1, 3, 5)]
    loop = [(step, number) for number in (1, 2, 3, 4) for step in (1, 2)]
    assert [(step.number, step.round) for step in run.steps] == [(0, 0), *loop, (3, 0)]


@pytest.mark.parametrize(
    "steps, answer",
    [
        ("first, *repeat(again, times=0)", 1),
        ("first, *repeat(again, times=50), again", 2**51),
        ("first, *repeat(again, times=2), *repeat(again, times=2)", 16),
        ("first, *repeat(again, times=3, while_counter=('rounds', 'run'))", 8),
        ("first, *repeat(again, while_counter=('rounds', 'never'))", 2),
    ],
)
def test_how_many_rounds_run(graded, steps, answer):
    assert output_of(graded(DOUBLING.format(steps=steps))) == f'"n"\t{answer}\n'


@pytest.mark.slow
def test_a_loop_that_never_ends_is_stopped(graded):
    run = graded(DOUBLING.format(steps="first, *repeat(again, while_counter=('rounds', 'run'))"))
    assert "had not ended after 200 rounds" in run.failure.message
    assert crashes.cause(run) == "endless-rounds"


@pytest.mark.parametrize(
    "steps, cause",
    [
        ("*repeat(first, again, times=2)", "cannot come first"),
        ("first, repeat(again, times=2)", "with the star"),
        ("first, *repeat(again)", "needs times="),
        ("first, *repeat([again], times=2)", "one or more MRSteps"),
        ("first, *repeat(again, times='2')", "whole number"),
        ("first, *repeat(again, while_counter='up')", "must be a pair"),
        ("first, *repeat(*repeat(again, times=2), times=2)", "inside another"),
        ("first, *repeat(again, times=201)", "at most 200"),
    ],
)
def test_a_loop_that_cannot_work_is_refused(graded, steps, cause):
    assert cause in graded(DOUBLING.format(steps=steps)).failure.message


def test_a_loop_needs_a_linejob_and_one_protocol(graded):
    body = DOUBLING.format(steps="first, *repeat(again, times=2)")
    assert "only in a LineJob" in graded(body, base="MRJob").failure.message
    assert "cannot come last" in graded(f"{body}OUTPUT_PROTOCOL = ReprProtocol").failure.message


@pytest.mark.parametrize(
    "counting, cause",
    [
        ("for n in range(121): self.increment_counter('seen', n)", "too many counters"),
        ("self.increment_counter('seen', 'lines', 2**63)", "at most 2**63 - 1"),
    ],
)
def test_counters_hold_only_a_few_totals(graded, counting, cause):
    header = "def halve(self, number, notes):"
    body = HALVING.replace(header, f"{header}\n    {counting}")
    assert cause in graded(body).failure.message


def test_a_crash_names_its_round(graded):
    body = DOUBLING.format(steps="first, *repeat(again, times=5)")
    run = graded(body.replace("2 * sum(numbers)", "1 / (3 - self.round)"))
    assert "In the reducer of step 2, round 3" in explain(run.failure)


@pytest.mark.slow
@pytest.mark.parametrize("options, shown", [([], "round 6: Reduce"), (["--full"], "round 6\n")])
def test_a_trace_names_the_rounds(tmp_path, options, shown):
    traced = mrdojo("trace", write_job(tmp_path, HALVING), *options, stdin="32\n6\n5\n")
    assert f"Step 3, {shown}" in traced.stdout, traced.stderr
    assert "round 3" in traced.stdout and "round 4" not in traced.stdout


@pytest.mark.slow
def test_rounds_may_be_written_out_as_a_list(graded):
    run = graded(DOUBLING.format(steps="first, *[again] * 100"))
    assert not run.failure and len(run.steps) == 101
    too_many = graded(DOUBLING.format(steps="first, *[again] * 500"))
    assert "at most 500 steps" in too_many.failure.message


def test_the_memory_of_many_steps_can_be_measured(graded):
    run = graded(DOUBLING.format(steps="first, *[again] * 40"), probes=Probes(memory=True))
    assert not run.failure and len(run.steps) == 41
