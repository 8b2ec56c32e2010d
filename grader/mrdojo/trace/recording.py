"""Runs a job with the probes on: on a challenge's case, or on a user's own files."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.engine import splitter
from mrdojo.engine.messages import Piece, Probes, Split
from mrdojo.engine.results import Run
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.runners.local import Runner
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.evidence import answer_rows, as_table
from mrdojo.judge.judge import Judge, JudgedRun
from mrdojo.trace import composing, costs
from mrdojo.trace.answer import answer_phase
from mrdojo.trace.board import Board
from mrdojo.trace.composing import Reruns
from mrdojo.trace.fault import Reference, crash_in, fault_in
from mrdojo.trace.phases import phases_of
from mrdojo.trace.showing import Trace

# Beyond these, nobody would read a trace record by record.
SMALL_BYTES, SMALL_LINES = 4000, 40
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


def trace_case(
    judge: Judge,
    case: Case,
    choices: Choices,
    full: bool = False,
    reference: Reference | None = None,
) -> Trace:
    detailed = not full and is_small(list(map(Piece, case.inputs().files.values())))
    attempt = judge.run(case, schedule_for(detailed, choices), probes_for(detailed))
    reruns = Reruns(
        partial(judge.job.run_again, case.inputs()),
        lambda: judge.job.run(_thinned(judge, case).inputs(), attempt.schedule),
    )
    return trace_attempt(judge, attempt, detailed, reference, reruns)


def _thinned(judge: Judge, case: Case) -> Case:
    """Lines from all over each file, so that every task gets less by the same share."""
    top, files = judge.input_kind.lines_at_top, {}
    for name, text in case.files.items():
        lines = lines_of(text)
        files[name] = text_of(lines[:top] + lines[top :: costs.GROWTH])
    return judge.input_kind.repaired(replace(case, files=files))


def trace_attempt(
    judge: Judge,
    attempt: JudgedRun,
    detailed: bool,
    reference: Reference | None = None,
    reruns: Reruns | None = None,
) -> Trace:
    """The attempt must have had `probes_for(detailed)`. If it is wrong, the job is run again."""
    case, run = attempt.case, attempt.run
    trace = composing.heading(judge.job.script, list(case.files), run, attempt.schedule)
    if options := Case({}, case.options).inputs().args:
        trace.facts["Options"] = " ".join(options)
    for option, text in case.side_files.items():
        lines = lines_of(text)
        if len(lines) > SIDE_FILE_LINES:
            lines = [*lines[:SIDE_FILE_LINES], f"... {len(lines):,} lines in all"]
        trace.facts[f"--{option}"] = " | ".join(lines) or "(empty)"
    if not (detailed and composing.fits_a_board(run)):
        if not run.failure:
            trace.facts["Answer"] = _verdict(attempt)
        composing.add_flow(trace, run, reruns)
        return trace
    phases = phases_of(run)
    fault = crash_in(phases)
    if not run.failure:
        phases.append(answer_phase(attempt, phases[-1]))
        fault = None if attempt.passed else fault_in(phases, judge, attempt, reference)
    composing.add_board(trace, run, Board(phases, fault))
    return trace


def _verdict(attempt: JudgedRun) -> str:
    if attempt.passed:
        return "right"
    expected, given = len(attempt.answer.pairs), len(attempt.comparison.lines)
    summary = f"wrong: the job wrote {given:,} records, and the right answer has {expected:,}"
    return f"{summary}\n{as_table(answer_rows(attempt))}"


def trace_files(launch: Launch, choices: Choices, full: bool = False) -> Trace:
    with WorkerPool() as workers:
        planned = launch.plan(workers)
        if not (plan := planned.start_up.plan):
            raise composing.could_not_start(launch.script.name, planned)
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
        trace = composing.heading(launch.script.name, names, run, schedule)
        if plan.task_args:
            trace.facts["Options"] = " ".join(plan.task_args)
        if detailed and composing.fits_a_board(run):
            phases = phases_of(run)
            composing.add_board(trace, run, Board(phases, crash_in(phases)))
        else:
            reruns = Reruns(runner.run_task, partial(_on_first_parts, runner, inputs))
            composing.add_flow(trace, run, reruns)
        return trace


def _on_first_parts(runner: Runner, inputs: list[Split]) -> Run | None:
    if runner.plan.steps[0].reads_whole_files:
        return None  # Such a file may not be made of lines.
    return runner.run([splitter.head(file, file.piece.size // costs.GROWTH) for file in inputs])
