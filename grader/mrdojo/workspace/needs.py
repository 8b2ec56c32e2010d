"""Which files in a private challenge's folder students need: the usual ones, and what those name.

Whatever else lies there stays with the author, since it may be a draft of the answer.
"""

import ast
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from mrdojo.catalog.challenges import MANIFEST, Challenge, read_text
from mrdojo.engine.jobs.sources import parsed, runnable

_TESTS = re.compile(r"(test_\w+|\w+_test|conftest)\.py")
_BACKUP = re.compile(r"~$|^#|^~\$|\.(bak|old|orig|rej|sw.|tmp)$|[ _-]copy\b", re.IGNORECASE)
_CODE = re.compile(r"\.(py|ipynb)", re.IGNORECASE)  # anywhere, as in answer.py.txt
_PATTERN_OF_NAMES = re.compile(r".*\*.*\.\w+")
_WORD_IN_A_TASK = re.compile(r"""[^\s`'"()\[\]<>,;:]*\w/?""")
_QUOTED_IN_A_TASK = re.compile(r"`([^`\n]+)`")


def files_in(challenge: Challenge) -> list[str]:
    """Every file under the challenge's folder that is not hidden, by its relative path."""
    paths = (path.relative_to(challenge.folder) for path in challenge.folder.rglob("*"))
    return sorted(
        path.as_posix()
        for path in paths
        if (challenge.folder / path).is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )


def needed_files(challenge: Challenge) -> list[str]:
    present = files_in(challenge)
    usual = ["README.md", MANIFEST, challenge.starter.name, "model.py", "plot.py"]
    waiting = [name for name in present if name in usual or _TESTS.fullmatch(name)]
    for pattern in challenge.manifest.hand_out:
        waiting += [name for name in present if _matches(name, pattern.rstrip("/"))]
    needed: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name not in needed:
            needed.add(name)
            waiting += _named_by(challenge.folder / name, present)
    return sorted(needed)


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")


def _named_by(path: Path, present: list[str]) -> Iterator[str]:
    if path.suffix == ".md":
        text = read_text(path)
        words = {unquote(word).removeprefix("./") for word in _WORD_IN_A_TASK.findall(text)}
        for word in words.union(_QUOTED_IN_A_TASK.findall(text)):
            # In prose, a word such as "notes" is a folder's name only by chance.
            if "." in word or "/" in word:
                yield from _named(word, present)
    tree = parsed(runnable(path.read_bytes())) if path.suffix == ".py" else None
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imported(node, present)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _named(node.value.replace("{}", "*"), present)
        elif isinstance(node, ast.JoinedStr):  # f"part{number}.txt" names part*.txt
            parts = [str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values]
            yield from _named("".join(parts), present)


def _imported(node: ast.Import | ast.ImportFrom, present: list[str]) -> list[str]:
    modules = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        modules = [node.module]
    tops = {module.partition(".")[0] for module in modules}
    return [
        name
        for name in present
        if name.endswith(".py")
        and name.removesuffix(".py").partition("/")[0] in tops
        and not _BACKUP.search(name)
    ]


def _named(text: str, present: list[str]) -> Iterator[str]:
    """The file of this name or, apart from code and backups, those in this folder or pattern."""
    text = text.removeprefix("./").strip("/")
    is_pattern = len(text) < 100 and _PATTERN_OF_NAMES.fullmatch(text)
    for name in present:
        if text == name:
            yield name
        elif _CODE.search(name) or _BACKUP.search(Path(name).name):
            continue
        elif name.startswith(f"{text}/") or (is_pattern and fnmatchcase(name, text)):
            yield name
