"""The loop over a job's steps and rounds, which every runner follows."""

import json
from collections.abc import Iterator
from dataclasses import replace

from mrdojo.engine.messages import Failure, Plan
from mrdojo.engine.results import MAX_STEP_COUNTERS, Run, StepRun, too_many_counters
from mrdojo.engine.sandbox.limits import TOO_MANY_STEPS
from mrdojo.job.rounds import PREVIOUS_COUNTERS, LoopError, turns

ENDLESS_ROUNDS = "EndlessRounds"  # an error type


def steps_to_run(
    plan: Plan, run: Run, step_limit: int | None = None, limits_counters: bool = True
) -> Iterator[StepRun]:
    """Add each step to the run, for the runner to fill in. It ends at the first failure."""
    try:
        for turn in turns([step.loop for step in plan.steps], lambda: run.steps[-1].counters()):
            if len(run.steps) == step_limit:
                run.failure = too_many_steps(step_limit)
                return
            step = plan.steps[turn.step]
            step = replace(step, jobconf=step.jobconf | turn.jobconf)
            run.steps.append(StepRun(step, number=turn.step, round=turn.round))
            yield run.steps[-1]
            run.failure = run.steps[-1].failure
            if (
                limits_counters
                and not run.failure
                and run.steps[-1].counter_count > MAX_STEP_COUNTERS
            ):
                run.failure = too_many_counters()
            if run.failure:
                return
    except LoopError as error:
        run.failure = Failure("limit", str(error), ENDLESS_ROUNDS)


def restart_with_own_counters(step_run: StepRun) -> None:
    """Empty a step that has run, and let `previous_count` give the totals that it came to."""
    step = step_run.step
    counters = json.loads(step.jobconf.get(PREVIOUS_COUNTERS, "{}")) or {}
    for group, totals in step_run.counters().items():
        counters.setdefault(group, {}).update(totals)
    step_run.step = replace(step, jobconf=step.jobconf | {PREVIOUS_COUNTERS: json.dumps(counters)})
    step_run.maps, step_run.reduces, step_run.given = [], [], []


def too_many_steps(limit: int) -> Failure:
    message = f"A graded job may run at most {limit:,} steps on one input, counting every round."
    return Failure("limit", message, TOO_MANY_STEPS)
