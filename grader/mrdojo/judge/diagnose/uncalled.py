"""Finds the methods of a job that nothing calls: misspelt, or left out of steps()."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from mrdojo.engine.jobs.sources import parsed

_STAGES = ("mapper", "combiner", "reducer")
# mrjob calls these by their names, but only in a job that has no steps() of its own.
_STEP_METHODS = [f"{stage}{part}" for stage in _STAGES for part in ("", "_init", "_final")]


@dataclass
class UncalledMethod:
    name: str
    line: int
    has_steps: bool  # whether its job has a steps() of its own
    meant: str = ""  # the name that it is probably a misspelling of

    @property
    def may_change_the_answer(self) -> bool:
        # A right job is right without its combiner, and an unused helper does no harm.
        return (self.has_steps or bool(self.meant)) and "combin" not in self.meant + self.name

    def __str__(self) -> str:
        sentence = f"The method {self.name}, on line {self.line}, is never called"
        if self.has_steps:
            return f"{sentence}: steps() does not name it."
        return f"{sentence}. Did you mean {self.meant}?" if self.meant else f"{sentence}."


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
