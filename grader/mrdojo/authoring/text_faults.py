"""Whether what students read is true of the model, and is the author's own."""

import ast
import re
import tomllib
from collections.abc import Iterator

from mrdojo.authoring import new
from mrdojo.authoring.model_faults import right_answer
from mrdojo.catalog.challenges import MANIFEST, Challenge
from mrdojo.catalog.example import Example, example_in, read_example
from mrdojo.catalog.reading import read_text
from mrdojo.errors import UserError, described
from mrdojo.judge.compare import Comparison, compare

SHOWN_LINES = 5
_CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
# What a scaffold's README says that may be true of any task.
_FOR_ANY_TASK = ("##", "`example", "Edit ", "Here the ", "This is plain text")


def faults_of_example(challenge: Challenge) -> Iterator[str]:
    found = _compared(challenge, read_example(challenge.readme))
    if found.matches:
        return
    place = f"{challenge.readme}, line {_line_of('```text output', challenge.task)}"
    rows = list(_differences(found))
    more = [f"and {len(rows) - SHOWN_LINES} more"] if len(rows) > SHOWN_LINES else []
    heading = f"{place}: the example's output is not what the model gives."
    yield "\n  ".join([heading, *rows[:SHOWN_LINES], *more])


def _compared(challenge: Challenge, example: Example) -> Comparison:
    answer = right_answer(challenge, example.case, "the README's example")
    return compare(answer, example.output.encode())


def _differences(found: Comparison) -> Iterator[str]:
    write = found.answer.rules.write
    if found.malformed is not None:
        yield f"This is not a JSON key, a tab and a JSON value: {found.malformed}"
        yield from (f"The model:   {line.decode()}" for line in found.answer.lines)
        return
    for key, expected, actual in found.different:
        yield f"The model:   {write(key, expected)}\n  The README:  {write(key, actual)}"
    yield from (f"Only in the model:   {write(*record)}" for record in found.missing)
    yield from (f"Only in the README:  {write(*record)}" for record in found.extra + found.repeated)
    if found.misplaced is not None:
        right = found.answer.lines[found.misplaced].decode()
        yield f"The order differs. The model's line {found.misplaced + 1} is: {right}"


def faults_of_questions(challenge: Challenge) -> Iterator[str]:
    model, task = challenge.model, " ".join(challenge.task.split())
    if model.has_questions and not model.has_real_data:
        raise UserError(f"{described(model.module.answers)} needs a real_data() to ask about")
    answers = model.answers(right_answer(challenge, model.real_data(), "the real data").records)
    if not isinstance(answers, dict):
        raise UserError(f"{described(model.module.answers)} must return a dict, by question")
    for question in answers:
        if question not in task:
            yield f"{challenge.readme}: does not ask the model's question: {question}"


def leftovers(challenge: Challenge) -> Iterator[str]:
    """What still describes a scaffold's task, in a challenge that has another one now."""
    scaffolds = [new.texts_of(kind, challenge.id) for kind in new.KINDS]
    if any(_has_the_task_of(texts, challenge) for texts in scaffolds):
        return
    for texts in scaffolds:
        manifest = tomllib.loads(texts[MANIFEST])
        prose = _CODE_BLOCK.sub("", texts["README.md"]).splitlines()
        phrases = {
            MANIFEST: [manifest["title"], *manifest["hints"]],
            "README.md": [line for line in prose if line and not line.startswith(_FOR_ANY_TASK)],
            "plot.py": re.findall(r'headline\(figure, ".*?", (".*?")', texts.get("plot.py", "")),
            challenge.tests.name: re.findall(r'def test.*\n *"""(.*)"""', texts["tests.py"]),
        }
        for name, old_phrases in phrases.items():
            path = challenge.folder / name
            text = read_text(path) if path.is_file() else ""
            for phrase in old_phrases:
                if line := _line_of(phrase, text):
                    yield f"{path}, line {line}: left over from the scaffold's task: {phrase}"


def _has_the_task_of(texts: dict[str, str], challenge: Challenge) -> bool:
    if _solving_in(texts["model.py"]) != _solving_in(read_text(challenge.model_file)):
        return False
    try:
        return _compared(challenge, example_in(texts["README.md"], challenge.readme)).matches
    except UserError:
        return False


def _solving_in(model: str) -> list[str]:
    functions = [node for node in ast.parse(model).body if isinstance(node, ast.FunctionDef)]
    return [ast.unparse(line) for each in functions if each.name == "solve" for line in each.body]


def _line_of(phrase: str, text: str) -> int:
    """Where a phrase starts, however its lines are broken. It is 0 if the text lacks it."""
    found = re.search(r"\s+".join(map(re.escape, phrase.split())), text)
    return text.count("\n", 0, found.start()) + 1 if found else 0
