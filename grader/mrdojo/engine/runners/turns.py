"""The loop over a job's steps and rounds, which every runner follows."""

from collections.abc import Iterator
from dataclasses import replace

from mrdojo.engine.messages import Failure, Plan
from mrdojo.engine.results import Run, StepRun
from mrdojo.job.rounds import LoopError, turns


def steps_to_run(plan: Plan, run: Run) -> Iterator[StepRun]:
    """Add each step to the run, for the runner to fill in. It ends at the first failure."""
    try:
        for turn in turns([step.loop for step in plan.steps], lambda: run.steps[-1].counters()):
            step = plan.steps[turn.step]
            step = replace(step, jobconf=step.jobconf | turn.jobconf)
            run.steps.append(StepRun(step, number=turn.step, round=turn.round))
            yield run.steps[-1]
            run.failure = run.steps[-1].failure
            if run.failure:
                return
    except LoopError as error:
        run.failure = Failure("limit", str(error), "EndlessRounds")
