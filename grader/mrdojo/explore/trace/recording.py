"""Runs a job with the probes on: on a challenge's case, or on a user's own files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from mrdojo.catalog.cases import Case, lines_of
from mrdojo.checks.explain.evidence import describe_schedule, in_brief
from mrdojo.checks.judge import Judge, JudgedRun
from mrdojo.engine.messages import Piece, Probes
from mrdojo.engine.results import Run, explain
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule
from mrdojo.errors import UserError
from mrdojo.explore.trace.answer import answer_phase
from mrdojo.explore.trace.board import Board, Lineage
from mrdojo.explore.trace.flow import flow_of
from mrdojo.explore.trace.phases import FIRST_ROUNDS, phases_of, shown_steps
from mrdojo.explore.trace.showing import Trace

# Beyond these, nobody would read a trace record by record.
SMALL_BYTES, SMALL_LINES, SMALL_EVENTS = 4000, 40, 4000
SIDE_FILE_LINES = 6

Choices = Mapping[str, Any]  # fields of a Schedule


def schedule_for(detailed: bool, choices: Choices) -> Schedule:
    """Two tasks of each kind fit on a screen; it takes more to show an uneven load."""
    tasks = 2 if detailed else 4
    return replace(Schedule(splits=tasks, reducers=tasks), **choices)


def probes_for(detailed: bool) -> Probes:
    return Probes(events=detailed)


def is_small(pieces: list[Piece]) -> bool:
    return (
        sum(piece.size for piece in pieces) <= SMALL_BYTES
        and sum(len(piece.read().splitlines()) for piece in pieces) <= SMALL_LINES
    )


def trace_case(judge: Judge, case: Case, choices: Choices, full: bool = False) -> Trace:
    detailed = not full and is_small(list(map(Piece, case.inputs().files.values())))
    attempt = judge.run(case, schedule_for(detailed, choices), probes_for(detailed))
    return trace_attempt(judge, attempt, detailed)


def trace_attempt(judge: Judge, attempt: JudgedRun, detailed: bool) -> Trace:
    """The attempt must have had `probes_for(detailed)`."""
    case, run = attempt.case, attempt.run
    trace = _trace(judge.job.script, list(case.files), run, attempt.schedule, detailed, attempt)
    facts = trace.facts
    if options := Case({}, case.options).inputs().args:
        facts["Options"] = " ".join(options)
    for option, text in case.side_files.items():
        lines = lines_of(text)
        more = [f"... {len(lines):,} lines in all"] * (len(lines) > SIDE_FILE_LINES)
        facts[f"--{option}"] = " | ".join(lines[:SIDE_FILE_LINES] + more) or "(empty)"
    if not (trace.board or run.failure):
        facts["Answer"] = "right" if attempt.passed else f"wrong\n{in_brief(attempt)}"
    return trace


def trace_files(launch: Launch, choices: Choices, full: bool = False) -> Trace:
    with WorkerPool() as workers:
        planned = launch.plan(workers)
        if not (plan := planned.start_up.plan):
            return _trace(launch.script.name, [], planned, Schedule(), False)
        inputs = launch.inputs(plan, workers.root)
        detailed = not full and is_small([split.piece for split in inputs])
        schedule = schedule_for(detailed, choices)
        runner = launch.runner(workers, plan)
        runner.schedule, runner.probes = replace(schedule, isolated=True), probes_for(detailed)
        runner.on_disk = not detailed
        if detailed and not plan.steps[0].reads_whole_files:
            # In memory a file is cut into equally many lines, as it is in the checks.
            inputs = [replace(split, piece=Piece(split.piece.read())) for split in inputs]
        run = replace(runner.run(inputs), start_up=planned.start_up)
        names = [split.name for split in inputs]
        trace = _trace(launch.script.name, names, run, schedule, detailed)
        if plan.task_args:
            trace.facts["Options"] = " ".join(plan.task_args)
        return trace


def _trace(
    job: str,
    inputs: list[str],
    run: Run,
    schedule: Schedule,
    detailed: bool,
    attempt: JudgedRun | None = None,
) -> Trace:
    if run.failure and not run.steps:
        raise UserError(f"{job} could not start\n{explain(run.failure)}")
    names = [PurePath(name).name for name in inputs]
    title = f"{job} on {', '.join(names[:3])}" + f" and {len(names) - 3} more" * (len(names) > 3)
    facts = {"Schedule": describe_schedule(schedule) or "1 map task; 1 reducer"}
    shown = shown_steps(run)
    if len(shown) < len(run.steps):
        facts["Rounds"] = f"only a loop's first {FIRST_ROUNDS} and its last are shown"
    events = sum(len(task.events) for step_run in shown for task in step_run.tasks)
    if not detailed or events > SMALL_EVENTS:
        if printed := run.printed(600):
            facts["Printed"] = printed
        return Trace(title, facts, None, flow_of(run), explain(run.failure) if run.failure else "")
    lineage = Lineage()
    phases = phases_of(run, lineage)
    if attempt and not run.failure:
        phases.append(answer_phase(attempt, phases[-1], lineage))
    return Trace(title, facts, Board.of(phases, lineage))
