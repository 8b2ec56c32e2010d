"""Whether a job is one of the kit's own, apart from names, comments and layout."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.gallery import as_one_file, gallery
from mrdojo.classroom.similarity.passages import FIXED_NAME, is_dressing
from mrdojo.engine.jobs.sources import MAX_CODE_BYTES, parsed

_SCOPES = (
    ast.FunctionDef,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)


def shipped_twin(challenge: Challenge, job: Path) -> str:
    """The shipped job that this one is, or an empty string."""
    if job.stat().st_size > MAX_CODE_BYTES:
        return ""
    shipped = _shipped(challenge.solution, tuple(e.path for e in gallery(challenge)))
    path = shipped.get(outline(job.read_bytes()))
    return path.relative_to(challenge.solution.parent.parent).as_posix() if path else ""


@cache
def _shipped(solution: Path, exhibits: tuple[Path, ...]) -> dict[str, Path]:
    jobs = [path for path in (*exhibits, solution) if path.is_file()]
    outlines = {outline(as_one_file(path)): path for path in jobs}
    outlines.pop("", None)
    return outlines


def outline(source: bytes) -> str:
    """A digest of the code's structure; empty if the file is not Python."""
    tree = parsed(source)
    try:
        return hashlib.sha256(_Outliner(tree).text(tree).encode()).hexdigest() if tree else ""
    except (RecursionError, ValueError):
        return ""


class _Outliner:
    """Writes a tree out with each name that the code chose replaced by its order of appearance."""

    def __init__(self, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        self.imported = {
            alias.asname: alias.name for alias in nodes if isinstance(alias, ast.alias)
        }
        shared = _bound_in(tree) | {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        self.scopes: list[tuple[set[str], dict[str, int]]] = [(shared, {})]
        self.methods = shared

    def text(self, node: object) -> str:
        if isinstance(node, list):
            return f"[{','.join(filter(None, map(self.text, node)))}]"
        if not isinstance(node, ast.AST):
            return ascii(node)
        if is_dressing(node):
            return ""
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        parts = [type(node).__name__]
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            parts.append(self._name(node.name))
        if isinstance(node, _SCOPES):
            self.scopes.append((_bound_in(node), {}))
        for field, value in ast.iter_fields(node):
            if field in ("id", "attr") or (field == "arg" and isinstance(node, ast.arg)):
                parts.append(self._attribute(node) if field == "attr" else self._name(value))
            elif field not in ("name", "annotation", "returns", "type_comment", "kind"):
                parts.append(self.text(value))
        if isinstance(node, _SCOPES):
            self.scopes.pop()
        return f"({' '.join(parts)})"

    def _attribute(self, node: ast.AST) -> str:
        assert isinstance(node, ast.Attribute)
        is_own = isinstance(node.value, ast.Name) and node.attr in self.methods
        return self._name(node.attr, outermost=True) if is_own else node.attr

    def _name(self, name: str, outermost: bool = False) -> str:
        for depth in reversed(range(1 if outermost else len(self.scopes))):
            bound, numbers = self.scopes[depth]
            if name in bound and not FIXED_NAME.fullmatch(name):
                return f"{depth}.{numbers.setdefault(name, len(numbers))}"
        return self.imported.get(name, name)


def _bound_in(scope: ast.AST) -> set[str]:
    """The names given a value in a scope, or in its classes, but not in the scopes inside it."""
    names, unvisited = set(), list(ast.iter_child_nodes(scope))
    while unvisited:
        node = unvisited.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        if not isinstance(node, _SCOPES):
            unvisited += ast.iter_child_nodes(node)
    return names
