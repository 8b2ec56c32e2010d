"""A job's code as passages: its comments, and its statements without their names and layout."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from mrdojo.job import words

# Names that mean something to mrjob or Python, and so cannot be changed freely.
FIXED_NAME = re.compile(
    r"(mapper|combiner|reducer)(_init|_final|_raw)?|steps|configure_args|load_args|__\w+__"
    r"|\w+_(PROTOCOL|protocol)|SORT_VALUES|JOBCONF|PARTITIONER|FILES"
)
LONGEST = 200  # parts of a statement, or words of a comment, that are compared
SHORTEST_COMMENT = 5  # words; shorter comments agree by chance


@dataclass(frozen=True)
class Passage:
    """A statement or a comment, and where it stands."""

    parts: tuple[str, ...]
    file: str
    first_line: int
    last_line: int


def is_dressing(node: ast.AST) -> bool:
    """Docstrings, help texts and imports, none of which say how the job works."""
    return (
        isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.keyword) and node.arg == "help")
    )


def statements(file: str, tree: ast.AST) -> Iterator[Passage]:
    """Each simple statement, and the heading of each `for`, `if`, `while` and `with`."""
    nodes = list(ast.walk(tree))
    names = _Names(nodes)
    for node in nodes:
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        if isinstance(node, ast.stmt) and not is_definition and not is_dressing(node):
            inside = list(_own_nodes(node))
            parts = [part for part in map(names.part_for, inside) if part]
            lines = [getattr(each, "end_lineno", 0) for each in inside[1:]]
            yield Passage(tuple(parts[:LONGEST]), file, node.lineno, max([node.lineno, *lines]))


def comments(file: str, source: str, tree: ast.AST) -> Iterator[Passage]:
    """The comments and docstrings, word by word."""
    found = [
        (str(node.value.value), node.lineno, node.end_lineno or node.lineno)
        for node in ast.walk(tree)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ]
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                found.append((token.string, token.start[0], token.start[0]))
    for text, first_line, last_line in found:
        if len(words(text)) >= SHORTEST_COMMENT:
            yield Passage(tuple(words(text)[:LONGEST]), file, first_line, last_line)


def _own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """The statement and its expressions, in order, without the statements in its body."""
    unvisited: list[ast.AST] = [statement]
    while unvisited:
        node = unvisited.pop()
        yield node
        for child in reversed(list(ast.iter_child_nodes(node))):
            is_body = isinstance(child, ast.stmt | ast.excepthandler | ast.match_case)
            if not (is_body or is_dressing(child) or child is getattr(node, "annotation", None)):
                unvisited.append(child)


class _Names:
    """Tells the names that a file's author chose, which are easy to change, from all others."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self.imported: dict[str, str] = {}
        self.attributes: set[str] = set()
        self.variables: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.alias):
                self.imported[node.asname or node.name] = node.name
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.variables.add(node.name)
            elif isinstance(node, ast.arg):
                self.variables.add(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.variables.add(node.id)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.attributes.add(node.attr)

    def part_for(self, node: ast.AST) -> str:
        """What the node adds to its statement; empty for a node that says nothing."""
        match node:
            case ast.Name(id=name):
                is_chosen = name in self.variables and not FIXED_NAME.fullmatch(name)
                return "name" if is_chosen else self.imported.get(name, name)
            case ast.Attribute(value=ast.Name(id="self"), attr=name) if name in self.variables:
                return ".name"
            case ast.Attribute(attr=name):
                return ".name" if name in self.attributes else f".{name}"
            case ast.Constant(value=int(number)):
                return hex(number)  # Python refuses to write a very long number in decimal.
            case ast.Constant(value=value):
                return ascii(value)
            case ast.expr_context() | ast.arguments() | ast.BinOp() | ast.UnaryOp() | ast.Compare():
                return ""
            case ast.AnnAssign():
                return "Assign"
        return type(node).__name__
