"""Experiments on a copy of the job's code: calling a method that nothing calls, and catching less.

The look of the code only suggests what to try. A cause is named by what the copy then does.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import islice

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.engine.jobs.sources import parsed
from mrdojo.engine.messages import Failure
from mrdojo.judge.diagnose.experiments import Experiments
from mrdojo.judge.judge import InvalidCase

_STAGES = ("mapper", "combiner", "reducer")
# mrjob calls these by their names, but only in a job that has no steps() of its own.
_STEP_METHODS = [f"{stage}{part}" for stage in _STAGES for part in ("", "_init", "_final")]
_CATCH_ALL = re.compile(rb"except\b\s*(?:(?:Base)?Exception\b)?")
# A clause that does any of these is the job's way of working, not a way of giving up.
_WORK = ast.Assign | ast.AugAssign | ast.Yield | ast.YieldFrom | ast.Raise
MOST_COPIES = 6


@dataclass
class UncalledMethod:
    name: str
    line: int
    has_steps: bool  # whether its job has a steps() of its own
    meant: str = ""  # the name that it is probably a misspelling of

    def __str__(self) -> str:
        sentence = f"The method {self.name}, on line {self.line}, is never called"
        if self.has_steps:
            return f"{sentence}: steps() does not name it."
        return f"{sentence}. Did you mean {self.meant}?" if self.meant else f"{sentence}."


def uncalled_method_mends(lab: Experiments) -> bool:
    """Whether the job is right once a misspelt method, or one left out of steps(), is called."""
    job, failed = lab.judge.job, lab.smallest
    if not (failed.is_small and failed.run.steps):
        return False
    # A right job is right without its combiner, so calling one could only hide the real fault.
    methods = [m for m in uncalled_methods(job.files) if "combin" not in m.meant + m.name]
    if not methods:
        return False
    script, code = next(iter(job.files.items()))
    for called, tree in islice(_copies_that_call(methods, code), MOST_COPIES):
        copy = job.with_files(job.files | {script: ast.unparse(tree).encode()})
        judge = replace(lab.judge, job=copy)
        if all(judge.run(f.case, f.schedule, answer=f.answer).passed for f in lab.failures):
            lab.facts["Your code"] = "\n".join(map(str, called))
            return True
    return False


def _copies_that_call(
    methods: list[UncalledMethod], code: bytes
) -> Iterator[tuple[list[UncalledMethod], ast.Module]]:
    """The script with the misspelt names put right, or with the methods named in one MRStep."""
    if misspelt := {method.name: method for method in methods if method.meant}:
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.name in misspelt:
                node.name = misspelt[node.name].meant
        yield list(misspelt.values()), tree
    for number in range(len(_steps_in(ast.parse(code)))):
        tree = ast.parse(code)
        step = _steps_in(tree)[number]
        free = set(_STEP_METHODS) - {keyword.arg for keyword in step.keywords}
        if added := [method for method in methods if method.name in free]:
            for name in (method.name for method in added):
                step.keywords.append(ast.keyword(name, ast.Attribute(ast.Name("self"), name)))
            yield added, tree


def _steps_in(tree: ast.Module) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func).endswith("MRStep")]


def swallowed_error(lab: Experiments) -> str | None:
    """The cause, if a catch-all `except` catches an error only where the answer is wrong."""
    job, failed = lab.judge.job, lab.smallest
    files = {n: _disarmed(code) if n.endswith(".py") else code for n, code in job.files.items()}
    if files == job.files or failed.comparison.extra or failed.run.failure:
        return None
    copy = job.with_files(files)

    def error_on(case: Case) -> Failure | None:
        return copy.run(case.inputs(), failed.schedule).failure

    error = error_on(failed.case)
    if not error or error.stage == "start-up" or error.kind not in ("exception", "input"):
        return None
    # A clause may be there to skip a header or a missing value. Then it catches an error on an
    # input for which the job is right, too.
    top = lab.judge.input_kind.lines_at_top
    headers = {name: text_of(lines_of(text)[:top]) for name, text in failed.case.files.items()}
    for case in (replace(failed.case, files=headers), *lab.other_cases):
        with suppress(InvalidCase):
            if error_on(case) and lab.judge.run(case, failed.schedule).passed:
                return None
    lab.facts["Caught"] = f"{error.traceback}\n{error.message}".strip("\n")
    return "swallowed-error"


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


def uncalled_methods(files: dict[str, bytes]) -> list[UncalledMethod]:
    """`files` has the job's script first, and then its helpers."""
    trees = [parsed(code) for name, code in files.items() if name.endswith(".py")]
    nodes = [node for tree in trees if tree for node in ast.walk(tree)]
    if not (trees and trees[0]):
        return []
    mentioned = set(_mentions(nodes))
    if "getattr" in mentioned:
        return []  # It may put a method's name together as it runs.
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    has_steps = "steps" in defined and "steps" not in mentioned
    methods = list(_methods_of_jobs(trees[0]))
    taken = {method.name for method in methods} | mentioned
    unused_names = [name for name in (*_STEP_METHODS, "steps") if name not in taken]
    found = []
    for method in methods:
        name = method.name
        if name in mentioned or name.startswith("__") or method.decorator_list:
            continue
        if name in _STEP_METHODS:
            is_called_by_mrjob = not has_steps
        else:
            is_called_by_mrjob = name in ("steps", "configure_args") or name in _mrjobs_names()
        if not is_called_by_mrjob:
            close = [] if has_steps else get_close_matches(name.lower(), unused_names, 1, 0.65)
            found.append(UncalledMethod(name, method.lineno, has_steps, *close))
    return found


def _mentions(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id


def _methods_of_jobs(tree: ast.Module) -> Iterator[ast.FunctionDef]:
    job_classes = {"LineJob", "MRJob"}
    runs = [
        node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.attr == "run"
    ]
    started = {ast.unparse(node.value) for node in runs}
    for node in tree.body:
        if not isinstance(node, ast.ClassDef):
            continue
        bases = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
        if bases & job_classes or node.name in started:
            job_classes.add(node.name)
            yield from (item for item in node.body if isinstance(item, ast.FunctionDef))


@cache
def _mrjobs_names() -> set[str]:
    from mrdojo.job import LineJob  # mrjob is slow to import, and few jobs need this.

    return set(dir(LineJob))
