"""A job that is compared, and its passages: the statements and comments that it is cut into."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from mrdojo.classroom.code import code_in
from mrdojo.classroom.similarity.statements import Code
from mrdojo.engine.jobs.sources import JobTooLarge, job_files, parsed
from mrdojo.job import words

Kind = Literal["student", "shipped", "earlier"]
Parts = tuple[str, ...]

# What is compared of one job. A long job has about 5,000 characters and 1,000 nodes.
MOST_CHARACTERS = 200_000
MOST_NODES = 10_000
MOST_COMMENTS = 200
LONGEST = 200  # nodes of a statement, or words of a comment
SHORTEST_COMMENT = 5  # words; shorter comments agree by chance

# Strings are matched too, so that a # inside one is not taken for a comment.
_COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>\#[^\n]*) | (?P<quote>"{3}|'{3}|"|') (?:\\.|[^\\])*? (?:(?P=quote)|\Z)""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Work:
    """One job with its helper modules."""

    name: str  # a student's id, TERM/ID for an earlier term, or the path of a shipped file
    kind: Kind
    files: Mapping[str, str]  # the source of each file by its name, with the job first
    upload: str = ""  # Students who handed in one upload together have the same value here.


@dataclass(frozen=True)
class Passage:
    """A statement or a comment, and where it stands."""

    parts: Parts
    file: str
    first_line: int
    last_line: int


def code_of(job: Path) -> dict[str, str]:
    """The job and its helper modules, by name."""
    try:
        return code_in(job_files(job))
    except JobTooLarge:
        return {}


def passages_of(work: Work) -> tuple[list[Passage], list[Passage]]:
    """The statements and the comments. A file that is not valid Python has neither."""
    statements: list[Passage] = []
    comments: list[Passage] = []
    characters_left, nodes_left = MOST_CHARACTERS, MOST_NODES
    for file, source in work.files.items():
        if len(source) > characters_left:
            continue
        characters_left -= len(source)
        tree = parsed(source)
        if tree is None:
            continue
        if work.kind == "shipped" and file == "model.py":
            tree.body = _needed_to_solve(tree)
        code = Code(tree, LONGEST, nodes_left)
        nodes_left -= code.size
        statements += _statements(file, code)
        comments += islice(_comments(file, source, code), MOST_COMMENTS - len(comments))
    return statements, comments


def _statements(file: str, code: Code) -> Iterator[Passage]:
    """Each simple statement, and the heading of each `for`, `if`, `while` and `with`."""
    for statement in code.statements:
        first, _ = statement[0]
        if isinstance(first, ast.stmt) and not isinstance(first, ast.FunctionDef | ast.ClassDef):
            # The statement's own last line would take in its body.
            lines = [getattr(node, "end_lineno", 0) for node, _ in statement[1:]]
            yield Passage(code.parts(statement), file, first.lineno, max([first.lineno, *lines]))


def _comments(file: str, source: str, code: Code) -> Iterator[Passage]:
    """The comments and docstrings, word by word."""
    found = [
        (node.value, node.lineno, node.end_lineno or node.lineno)
        for node in code.docstrings
        if isinstance(node.value, str)
    ]
    line, position = 1, 0
    for match in _COMMENT_OR_STRING.finditer(source):
        if match["comment"]:
            line += source.count("\n", position, match.start())
            position = match.start()
            found.append((match["comment"], line, line))
    for text, first_line, last_line in found:
        parts = tuple(words(text)[:LONGEST])
        if len(parts) >= SHORTEST_COMMENT:
            yield Passage(parts, file, first_line, last_line)


def _needed_to_solve(model: ast.Module) -> list[ast.stmt]:
    """`solve` and the functions that it calls. The rest of a model only makes up inputs."""
    functions = {node.name: node for node in model.body if isinstance(node, ast.FunctionDef)}
    needed: list[ast.stmt] = []
    wanted = ["solve"]
    while wanted:
        if function := functions.pop(wanted.pop(), None):
            needed.append(function)
            wanted += [node.id for node in ast.walk(function) if isinstance(node, ast.Name)]
    return needed
