"""The code that is compared: the class's jobs, the kit's own, and those of earlier terms."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.gallery import REFERENCE, gallery
from mrdojo.classroom.code import code_in
from mrdojo.classroom.intake import Intake
from mrdojo.classroom.similarity.passages import Passage, comments, statements
from mrdojo.engine.jobs.sources import JobTooLarge, job_files, parsed

Kind = Literal["student", "shipped", "earlier"]
# What is compared of one job. A long job has about 5,000 characters and 100 statements.
MOST_CHARACTERS, MOST_PASSAGES = 200_000, 1000


@dataclass(frozen=True)
class Work:
    name: str  # a student's id, TERM/ID for an earlier term, or the path of a shipped file
    kind: Kind
    files: Mapping[str, str]

    def passages(self) -> tuple[list[Passage], list[Passage]]:
        """The statements and the comments. A file that is not valid Python has neither."""
        code: list[Passage] = []
        prose: list[Passage] = []
        room = MOST_CHARACTERS
        for file, source in self.files.items():
            tree = parsed(source) if len(source) <= room else None
            if tree is None:
                continue
            room -= len(source)
            if self.kind == "shipped" and file == "model.py":
                tree.body = _needed_to_solve(tree)
            code += islice(statements(file, tree), MOST_PASSAGES - len(code))
            prose += islice(comments(file, source, tree), MOST_PASSAGES - len(prose))
        return code, prose


def code_of(job: Path) -> dict[str, str]:
    """The job and its helper modules, by name."""
    try:
        return code_in(job_files(job))
    except JobTooLarge:
        return {}


def handed_in(intake: Intake, challenge: Challenge, term: str = "") -> Iterator[Work]:
    """The jobs of this class, or of the earlier term of that name."""
    for student in intake.students:
        if submitted := student.jobs.get(challenge.id):
            name = f"{term}/{student.id}" if term else student.id
            yield Work(name, "earlier" if term else "student", code_of(submitted.job))


def shipped(challenge: Challenge) -> Iterator[Work]:
    """The reference job, the gallery and the model."""
    exhibits = [exhibit.path for exhibit in gallery(challenge)]
    for path in (challenge.solution, *exhibits, challenge.folder / "model.py"):
        code = code_of(path) if path.is_file() else {}
        # A mistake that is a small change to the reference job is found by way of that job.
        if code and REFERENCE not in code:
            yield Work(path.relative_to(challenge.folder.parent.parent).as_posix(), "shipped", code)


def starter(challenge: Challenge) -> Work:
    files = code_of(challenge.starter) if challenge.starter.is_file() else {}
    return Work("the starter", "shipped", files)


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
