"""The worked example, read from a challenge's README so that what students see is what is tested.

It is a `mrdojo run` command in an `sh` block, a block headed `text NAME` for each file that the
command names, and a block headed `text output`.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.cases import Case, lines_of
from mrdojo.catalog.challenges import MANIFEST, Manifest
from mrdojo.catalog.outputs import Output
from mrdojo.catalog.reading import read_text, read_toml
from mrdojo.errors import UserError

_BLOCK = re.compile(r"^```(\w+) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    files: dict[str, str]
    case: Case
    output: str


def read_example(readme: Path) -> Example:
    return example_in(read_text(readme), readme)


def example_in(task: str, readme: Path) -> Example:
    blocks = _BLOCK.findall(task)
    files = {name: text for language, name, text in blocks if language == "text" and name}
    commands = [text for _, _, text in blocks if text.startswith("mrdojo run ")]
    if "output" not in files or not commands:
        raise UserError(
            f"{readme}: the example needs a block with a `mrdojo run` command, and one that "
            "starts with ```text output"
        )
    output = files.pop("output")
    try:
        return Example(files, _case(shlex.split(commands[0])[3:], files), output)
    except ValueError as error:
        cause = f"the example's command cannot be read: {error}"
    except KeyError as name:
        cause = f"the example's command names {name}, but no block holds that file"
    raise UserError(f"{readme}: {cause}")


def _case(args: list[str], files: dict[str, str]) -> Case:
    case, option = Case({}), ""
    for arg in _separated(args):
        if arg.startswith("--"):
            option = arg[2:]
            case.options[option] = True
            continue
        if not option:
            case.files[arg] = files[arg]
        elif arg in files:
            del case.options[option]
            case.side_files[option] = files[arg]
        else:
            case.options[option] = _typed(arg)
        option = ""
    return case


def _separated(args: list[str]) -> Iterator[str]:
    """`--top=3` as two arguments."""
    for arg in args:
        yield from arg.split("=", 1) if arg.startswith("--") else [arg]


def _typed(text: str) -> str | float:
    """A number as a number, as a test would give it."""
    for kind in (int, float):
        with suppress(ValueError):
            if str(kind(text)) == text:
                return kind(text)
    return text


class ExampleModel:
    """Stands in for a secret model. It knows the worked example, and no other input."""

    def __init__(self, model_file: str) -> None:
        folder = Path(model_file).parent
        self._example = read_example(folder / "README.md")
        self._rules = read_toml(folder / MANIFEST, Manifest).output

    def solve(self, case: Case) -> Output:
        if case.identity != self._example.case.identity:
            raise UserError("the model is secret, so only the worked example has a known answer")
        lines = lines_of(self._example.output)
        return lines if self._rules.format == "text" else list(map(self._rules.read, lines))

    def generate(self, rng: object, lines: int) -> Case:
        return self._example.case
