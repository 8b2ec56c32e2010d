"""Finds the error that a catch-all `except` hides, by running the job without that clause."""

import ast
import re

from mrdojo.engine.jobs.sources import parsed
from mrdojo.judge.diagnose.experiments import Experiments

_CATCH_ALL = re.compile(rb"except\b\s*(?:(?:Base)?Exception\b)?")
# A clause that does any of these is the job's way of working, not a way of giving up.
_WORK = ast.Assign | ast.AugAssign | ast.Yield | ast.YieldFrom | ast.Raise


def swallowed_error(lab: Experiments) -> str:
    """The error as the job's author should read it, or nothing."""
    job = lab.judge.job
    files = {n: _disarmed(code) if n.endswith(".py") else code for n, code in job.files.items()}
    smallest = lab.smallest
    if files == job.files or smallest.comparison.extra or smallest.run.failure:
        return ""
    failure = job.with_files(files).run(smallest.case.inputs(), smallest.schedule).failure
    if not failure or failure.stage == "start-up" or failure.kind not in ("exception", "input"):
        return ""
    return f"{failure.traceback}\n{failure.message}".strip("\n")


def _disarmed(code: bytes) -> bytes:
    """The source, line for line, with each clause that drops any error made to catch none."""
    lines = code.splitlines(keepends=True)
    for node in ast.walk(parsed(code) or ast.Pass()):
        if isinstance(node, ast.ExceptHandler) and _gives_up_on_anything(node):
            lines[node.lineno - 1] = _CATCH_ALL.sub(b"except ()", lines[node.lineno - 1], count=1)
    return b"".join(lines)


def _gives_up_on_anything(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "BaseException"
    works = any(isinstance(node, _WORK) for node in ast.walk(handler))
    return caught in ("Exception", "BaseException") and not works
