"""Streaming scripts as a user names them: their commands, and the files that those need."""

import os
import re
import shlex
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from mrdojo.engine.jobs.sources import JobTooLarge, first_line, is_python, job_files
from mrdojo.engine.messages import Plan, Stage
from mrdojo.errors import UserError

_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
# Hadoop ends a word at a space or a quote. A backslash is a letter like any other.
_WORD = re.compile(r"""'[^']*'|"[^"]*"|[^ '"]+""")
_PYTHON_2 = re.compile(rb"\W*#!.*\bpython2")  # in a first line
_PYTHON_3 = ("python", "python3")  # as a command


class Scripts:
    """A file that a command names goes to each task's folder, with the modules that it imports."""

    def __init__(self, mapper: str, combiner: str | None, reducer: str) -> None:
        self.files: dict[str, str] = {}  # a name in the task's folder: its path here
        self.python_scripts: list[Path] = []
        self.commands: dict[Stage, list[str]] = {"mapper": self._words(mapper)}
        if combiner is not None:
            self.commands["combiner"] = self._words(combiner)
        if reducer != "NONE":  # Hadoop's word for a job that only maps.
            self.commands["reducer"] = self._words(reducer)
        elif combiner is not None:
            raise UserError(
                "Hadoop never runs a combiner when the reducer is NONE. Leave out --combiner, or "
                "give --reducer cat"
            )
        self.name = " | ".join(map(shlex.join, self.commands.values()))

    def __str__(self) -> str:
        return self.name

    def _words(self, command: str) -> list[str]:
        """The command's words, with each file called by its name in the task's folder."""
        words = _split(command)
        return [self._sent_along(word) if _travels(word) else word for word in words]

    def _sent_along(self, word: str) -> str:
        path = Path(word).absolute()
        self._add(path)
        if path.suffix.lower() == ".py":
            self.python_scripts.append(path)
            with suppress(JobTooLarge):  # Then --files must name its helpers.
                for name in job_files(path):
                    if name.endswith(".py"):
                        self._add(path.parent / name.partition("/")[0])
        return path.name

    def _add(self, path: Path) -> None:
        known = self.files.setdefault(path.name, str(path))
        if not path.samefile(known):
            raise UserError(
                f"{known} and {path} would have one name in a task's folder; rename one"
            )


def _split(command: str) -> list[str]:
    """A command's words, as Hadoop Streaming finds them. Refuses one that cannot be meant."""
    if _WORD.sub("", command).strip():
        raise UserError(f"the command `{command}` cannot be read: a quote is not closed")
    written = _WORD.findall(command)
    words = [word[1:-1] if word[0] in "'\"" else word for word in written]
    if not any(words):
        raise UserError("a command is empty. `cat` passes its input on as it is")
    if "" in words:
        raise UserError(
            f"the command `{command}` has an empty pair of quotes, which Hadoop Streaming leaves "
            "out. Put the command in a shell script, and name that script"
        )
    if _SHELL_OPERATORS.intersection(written):
        quote = '"' if "'" in command else "'"
        mend = f"Write it as: sh -c {quote}{command}{quote}"
        if quote in command or (quote == '"' and "$" in command):
            mend = "Put it in a shell script, and name that script"
        raise UserError(
            f"the command `{command}` needs a shell, and Hadoop Streaming starts none. {mend}"
        )
    for start, end in combinations(range(len(written) + 1), 2):
        path = " ".join(written[start:end]).replace("\\ ", " ")
        if end - start > 1 and os.path.isfile(path):
            quoted = " ".join([*written[:start], f"'{path}'", *written[end:]])
            raise UserError(
                f"the command `{command}` is split at its spaces, and so is the path {path}. Give "
                f'the path quotes of its own, inside those of the command: "{quoted}"'
            )
    return words


def _travels(word: str) -> bool:
    """A program such as /bin/cat is expected on every machine."""
    return os.path.isfile(word) and (not os.path.isabs(word) or word.lower().endswith(".py"))


def check_first_lines(plan: Plan) -> list[str]:
    """A warning for each Python script that runs here, but that Hadoop could not start.

    A script that asks for Python 2 is refused, since Python 3 may give another answer.
    """
    commands = [words for step in plan.steps for words in step.commands.values()]
    given_to_python = [word for first, *rest in commands if first in _PYTHON_3 for word in rest[:1]]
    warnings = [
        f"The first line of {os.path.basename(path)} asks for Python 2, but it was run with Python "
        "3, where 7 / 2 is 3.5 and not 3."
        for path in (plan.script, *(plan.files.get(name, "") for name in given_to_python))
        if os.path.isfile(path) and _PYTHON_2.match(first_line(path))
    ]
    for name in dict.fromkeys(os.path.normpath(words[0]) for words in commands):
        path = plan.files.get(name, "")
        if not (os.path.isfile(path) and is_python(path)):
            continue
        line = first_line(path)
        if _PYTHON_2.match(line):
            raise UserError(
                f"{name}: its first line asks for Python 2, and mrdojo would run it with Python "
                "3, where 7 / 2 is 3.5 and not 3. If it is right in Python 3, change that line to "
                f'#!/usr/bin/env python3. If you have Python 2, give the command "python2 {name}"'
            )
        if not line.startswith(b"#!"):
            warnings.append(
                f"Hadoop could not start {name}, because the file does not begin with #!. Make its "
                f'first line #!/usr/bin/env python3, or give the command "python3 {name}".'
            )
        elif line.endswith(b"\r\n"):
            warnings.append(
                f"Hadoop could not start {name}, because its first line ends in CRLF, as on "
                f'Windows. Save it with LF line ends, or give the command "python3 {name}".'
            )
    return warnings
