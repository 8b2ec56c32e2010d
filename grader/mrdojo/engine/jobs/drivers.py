"""Main blocks that do more than call run(). Such a driver starts the job with make_runner().

The engine stops a driver there, and runs the job itself. That is right only if the driver would
have run that one job once, and if the job's file can also start as a task.
"""

import ast
import os
import traceback
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.jobs.loader import Loader

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NEVER_A_TASK = (
    "A cluster cannot start this job. It starts each task as `python {name} --step-num=0 --mapper`"
    ", and then the main block must call run() on the job class. This one {instead}."
)


def starts_as_a_task(loader: Loader, script: str) -> bool:
    """False if the job's own file has no main block. Refuses a main block that does not work."""
    task = Loader(replace(loader.program, script=script))
    try:
        with task.job("--step-num=0", "--mapper"):
            if task.launched and not task.launched.drives:
                return True
            if not task.launched and task.script != loader.script:
                return False
            instead = "starts the whole job again" if task.launched else "ends without doing so"
    except (Exception, SystemExit) as error:
        instead = f"stops with {type(error).__name__}: {error}"
    message = _NEVER_A_TASK.format(name=os.path.basename(script), instead=instead)
    raise Refusal("never-a-task", message)


def fault(loader: Loader, job: Any) -> str:
    """Why running `job` once would not give its driver's answer; empty if it would."""
    launched = loader.launched
    if not launched:
        return ""
    frames = traceback.extract_tb(launched.__traceback__)
    if _may_run_again([frame for frame in frames if loader.owns(frame.filename)]):
        return (
            "its main block is a driver that runs a job in a loop, or runs several jobs, and "
            "mrdojo would run only the first. Put the steps in one job (mrdojo.job.repeat "
            "repeats them), or run the driver with python."
        )
    if launched.drives and _options(launched.job) not in (_options(job), ([], {})):
        return (
            "its main block is a driver that gives the job options of its own. Give the same "
            "options on this command line, or run the driver with python."
        )
    return ""


def _options(job: Any) -> tuple[object, object]:
    return job._non_option_kwargs()["extra_args"], job.options.jobconf or {}


def _may_run_again(frames: list[traceback.FrameSummary]) -> bool:
    """Whether a call on the way to the launch lies in a loop, or is written a second time."""
    calls = Counter[str]()
    for filename in {frame.filename for frame in frames}:
        lines = [frame.lineno or 0 for frame in frames if frame.filename == filename]
        for node in ast.walk(ast.parse(Path(filename).read_bytes())):
            if isinstance(node, ast.Call):
                calls[ast.unparse(node.func).rpartition(".")[2]] += 1
            elif isinstance(node, _LOOPS):
                loop = range(node.lineno, (node.end_lineno or 0) + 1)
                if any(line in loop for line in lines):
                    return True
    launches = calls["make_runner"] + calls["run_job"]
    return launches > 1 or any(calls[frame.name] > 1 for frame in frames)
