"""Puts a trace together from a finished run: its heading, and then a board or a flow."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath

from mrdojo.engine.results import Run, StepRun, explain
from mrdojo.engine.schedule import Schedule
from mrdojo.errors import UserError
from mrdojo.judge.evidence import describe_schedule
from mrdojo.trace import costs
from mrdojo.trace.board import Board
from mrdojo.trace.flow import step_flow
from mrdojo.trace.showing import Trace

SMALL_EVENTS = 4000  # Beyond this, nobody would read a trace record by record.
NAMED_INPUTS = 3


@dataclass
class Reruns:
    """How to run the job again, to count its memory and to see how its costs grow."""

    task: costs.RunAgain
    on_less_input: Callable[[], Run | None]


def could_not_start(job: str, run: Run) -> UserError:
    assert run.failure
    return UserError(f"{job} could not start\n{explain(run.failure)}")


def heading(job: str, inputs: list[str], run: Run, schedule: Schedule) -> Trace:
    if not run.steps:
        raise could_not_start(job, run)
    title = f"{job} on {', '.join(PurePath(name).name for name in inputs[:NAMED_INPUTS])}"
    if len(inputs) > NAMED_INPUTS:
        title += f" and {len(inputs) - NAMED_INPUTS} more"
    choices = describe_schedule(schedule.without("splits", "reducers"))
    facts = {"Schedule": "; ".join(filter(None, [_task_counts(run), choices]))}
    if len(costs.shown_steps(run)) < len(run.steps):
        facts["Rounds"] = f"a loop's first {costs.FIRST_ROUNDS} and its last are shown in full"
    return Trace(title, facts, charts=costs.round_charts(run))


def _task_counts(run: Run) -> str:
    """The tasks that each step really had, which the schedule alone does not tell."""
    if len(run.steps) == 2:
        return "; ".join(f"{step.title.lower()}: {_tasks_in([step])}" for step in run.steps)
    return _tasks_in(run.steps) + (" in a step" if len(run.steps) > 2 else "")


def _tasks_in(steps: list[StepRun]) -> str:
    phrase = _counted([len(step_run.splits) for step_run in steps], "map task")
    reducers = [task.reducers for step_run in steps for task in step_run.given if task.reducers]
    return f"{phrase}, {_counted(reducers, 'reducer')}" if reducers else phrase


def _counted(counts: list[int], noun: str) -> str:
    least, most = min(counts), max(counts)
    if least < most:
        return f"{least:,} to {most:,} {noun}s"
    return f"1 {noun}" if most == 1 else f"{most:,} {noun}s"


def fits_a_board(run: Run) -> bool:
    tasks = (task for step_run in costs.shown_steps(run) for task in step_run.tasks)
    return sum(len(task.events) for task in tasks) <= SMALL_EVENTS


def add_board(trace: Trace, run: Run, board: Board) -> None:
    """The round in which a job goes wrong is shown too, wherever it lies in its loop."""
    titles = {step_run.title for step_run in costs.shown_steps(run)}
    if board.fault:
        titles.add(run.steps[board.fault.phase.turn].title)
    shown = [phase for phase in board.phases if run.steps[phase.turn].title in titles]
    trace.board = replace(board, phases=shown)
    if run.failure and not run.steps[-1].failure:
        trace.error = explain(run.failure)  # No task failed: a loop went on without end.


def add_flow(trace: Trace, run: Run, reruns: Reruns | None) -> None:
    if printed := run.printed(600):
        trace.facts["Printed"] = printed
    trace.error = explain(run.failure) if run.failure else ""
    meter = costs.Meter(run, reruns.task if reruns else None)
    every_cost = []
    before = {later.title: step.title for step, later in pairwise(run.steps)}
    for step_run in costs.shown_steps(run):
        if not step_run.failure:
            flow, task_costs = step_flow(step_run), meter.costs(step_run)
            flow.tasks = meter.chart(task_costs, len(step_run.tasks))
            if step_run.title in before:
                flow.reads = f"Its input is the output of {before[step_run.title].lower()}."
            trace.flow.append(flow)
            every_cost += task_costs
    if reruns and not run.failure:
        smaller = reruns.on_less_input()
        if smaller and smaller.steps and not smaller.failure:
            lesser = [cost for step in costs.shown_steps(smaller) for cost in meter.costs(step)]
            trace.charts.append(costs.growth_chart(smaller, run, lesser, every_cost))
