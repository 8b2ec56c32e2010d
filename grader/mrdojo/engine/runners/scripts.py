"""Streaming scripts as a user names them: their commands, and the files that those need."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from mrdojo.engine.jobs.sources import JobTooLarge, job_files
from mrdojo.engine.messages import Stage
from mrdojo.errors import UserError

_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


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
        self.name = " | ".join(map(shlex.join, self.commands.values()))

    def __str__(self) -> str:
        return self.name

    def _words(self, command: str) -> list[str]:
        """The command's words, with each file called by its name in the task's folder."""
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if os.name == "nt":
            lexer.escape = ""  # There a backslash belongs to a path.
        try:
            words = list(lexer)
        except ValueError as error:
            raise UserError(f"the command `{command}` cannot be read: {error}") from None
        if not words:
            raise UserError("a command is empty. `cat` passes its input on as it is")
        if _SHELL_OPERATORS.intersection(words).intersection(command.split()):
            raise UserError(
                f"the command `{command}` needs a shell, and Hadoop Streaming starts none. Write "
                f"it as: sh -c {shlex.quote(command)}"
            )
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


def _travels(word: str) -> bool:
    """A program such as /bin/cat is expected on every machine."""
    return os.path.isfile(word) and (not os.path.isabs(word) or word.lower().endswith(".py"))
