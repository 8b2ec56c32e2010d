"""Runs a whole PySpark job in one worker: the driver, and each of its tasks in turn."""

import os
import random
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from traceback import walk_tb
from types import FrameType
from typing import Any

from pyspark import accumulators

from mrdojo.engine.dialects.pyspark.calls import NotSupplied, TaskFailed
from mrdojo.engine.dialects.pyspark.context import Context, take_over_pyspark
from mrdojo.engine.dialects.pyspark.driver_variables import keep_changes
from mrdojo.engine.dialects.pyspark.rdd import ScheduledRDD
from mrdojo.engine.dialects.pyspark.records import listed_in
from mrdojo.engine.dialects.pyspark.scheduler import Scheduler, step_for
from mrdojo.engine.dialects.pyspark.script import ScriptContext, keep_from_the_users_files
from mrdojo.engine.jobs.interface import Refusal, Stop
from mrdojo.engine.jobs.loader import Loader
from mrdojo.engine.messages import Failure, Outcome, Plan, Probes, WholeRun
from mrdojo.engine.schedule import Schedule
from mrdojo.engine.task import failures
from mrdojo.job.spark import Options

# A lineage is followed by recursion, and a loop of many rounds makes it long.
RECURSION_LIMIT = 10_000

take_over_pyspark()


@dataclass
class WholeJob:
    loader: Loader
    outcome: Outcome
    stop: Stop

    def __post_init__(self) -> None:
        self.overlay = None
        if self.loader.program.is_audited:
            scratch = os.path.dirname(tempfile.gettempdir())  # It is this worker's own.
            self.overlay = keep_from_the_users_files(self.loader, scratch)

    def plan(self) -> Plan:
        """Its stages show only as it runs, so one step stands for them all."""
        program = self.loader.program
        if not program.has_own_paths:
            with self._driver(WholeRun([], Schedule(), Probes())), self._solve():
                pass
        # With a combiner, the schedules that choose how often one runs are tried on this job too.
        step = replace(step_for(None, None), has_combiner=True)
        # The driver has every file. It is the tasks that may not.
        files = {name: name for name in program.files if not name.endswith(".py")}
        wants_docnos = not program.has_own_paths
        return Plan(program.script, [step], wants_docnos, [], program.args, files, {}, {}, {})

    def run(self, whole: WholeRun) -> None:
        if self.loader.program.has_own_paths:
            with self._driver(whole) as context:
                assert self.overlay and isinstance(context, ScriptContext)
                context.run_script(self.overlay, self.outcome)
            return
        options = Options(
            self.loader.program.options, [(file.docno, file.name) for file in whole.inputs]
        )
        with self._driver(whole) as context, self._solve() as solve:
            answer = solve(context.input_lines(whole.inputs), options)
            if isinstance(answer, ScheduledRDD):
                context.scheduler.write_answer(answer.node)
            else:
                context.scheduler.write_from_the_driver(listed_in(answer))

    @contextmanager
    def _solve(self) -> Iterator[Callable[[ScheduledRDD, Options], Any]]:
        with self.loader.module() as module:
            solve = getattr(module, "solve", None)
            if not callable(solve):
                message = "The file has no function solve(lines, options)."
                # A script with a SparkContext and paths of its own may well be right.
                raise Refusal("not-gradable", message, error_type="NoSolve")
            yield solve

    @contextmanager
    def _driver(self, whole: WholeRun) -> Iterator[Context]:
        os.environ.setdefault("PYTHONHASHSEED", "0")  # PySpark refuses to hash a key without it.
        random.seed(f"driver {whole.schedule.seed}")
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(max(depth, RECURSION_LIMIT))

        def out_of_time(number: int, frame: FrameType | None) -> None:
            scheduler.finish()
            message = (
                f"A task was still running after {whole.task_seconds:.3g} s of processor time, and "
                "was stopped."
            )
            self.stop(_located(Failure("timeout", message), scheduler), frame)

        if whole.task_seconds and hasattr(signal, "SIGPROF"):
            signal.signal(signal.SIGPROF, out_of_time)
        scheduler = Scheduler(whole, self.outcome)
        kind = ScriptContext if self.loader.program.has_own_paths else Context
        context = kind.start(scheduler, self.loader)
        if whole.probes.shared_modules and self.loader.program.is_audited:
            scheduler.after_a_task = partial(keep_changes, self.loader.owns)
        try:
            yield context
            if context.refusal:
                raise context.refusal
        except BaseException as error:
            scheduler.finish()
            cause = context.refusal or error
            if isinstance(cause, TaskFailed):
                cause = cause.as_it_was_raised()
            failure = _located(self._described(cause), scheduler, cause)
            raise Refusal(**asdict(failure)) from None
        finally:
            scheduler.finish()
            sys.setrecursionlimit(depth)
            accumulators._accumulatorRegistry.clear()
            Context.current = None

    def _described(self, error: BaseException) -> Failure:
        failure = failures.describe(error, self.loader)
        modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
        # Parts of PySpark such as pyspark.ml import packages that a job does not have.
        needs_a_package = isinstance(error, ImportError) and modules[-1].startswith("pyspark.")
        if isinstance(error, NotSupplied) or needs_a_package:
            failure.kind, failure.error_type = "not-gradable", NotSupplied.__name__
            failure.message = failure.message.removeprefix("NotSupplied: ")
        elif self.overlay and isinstance(error, PermissionError):
            failure.kind, failure.error_type = "not-gradable", NotSupplied.__name__
            failure.message += (
                ". In an audit, code in C may write no file, and no other process may be started."
            )
        return failure


def _located(failure: Failure, scheduler: Scheduler, error: BaseException | None = None) -> Failure:
    if not scheduler.stages:
        return failure
    return replace(failure, stage="mapper", where=scheduler.where(error))
