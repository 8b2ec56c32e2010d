"""One file of a student's, wherever it came from."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mrdojo.classroom.intake.code import mentions_job
from mrdojo.classroom.intake.names import extension
from mrdojo.engine.jobs.sources import MAX_CODE_BYTES, parsed
from mrdojo.errors import UserError
from mrdojo.job.decoding import decode_blocks

_EDITORS_BACKUP = re.compile(r".*([~#]|\.bak|\.orig|\.save|\.sw[op])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class File:
    """It has a stored copy, or else a fault."""

    place: tuple[str, ...]  # Its path, were each archive and notebook unpacked where it lies.
    origin: str  # Its path in the download, as messages show it.
    container: str  # The origin of the archive, notebook or folder that brought it, if any.
    late: bool
    stored: Path | None = None
    digest: str = ""
    fault: str = ""
    holds_files: bool = False  # It is an archive, folder or notebook that could not be opened.
    overwritten: bool = False  # A later cell of its notebook writes the same file.

    @property
    def name(self) -> str:
        return self.place[-1]

    @property
    def is_from_notebook(self) -> bool:
        return self.container == self.origin

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing, or only white space."""
        return self.stored is not None and (self.text.isspace() or not self.stored.stat().st_size)

    @cached_property
    def text(self) -> str:
        """As much of its beginning as a file of code may hold, or nothing if it is not text."""
        if self.stored is None:
            return ""
        with self.stored.open("rb") as stream:
            beginning = stream.read(MAX_CODE_BYTES)
        try:
            return re.sub(r"\r\n?", "\n", next(decode_blocks([beginning], self.origin)))
        except UserError:
            # Python code may declare an encoding of its own, and its keywords are still ASCII.
            return beginning.decode("ascii", "replace") if parsed(beginning) else ""

    @cached_property
    def mentions_job(self) -> bool:
        return mentions_job(self.text)

    @cached_property
    def is_job(self) -> bool:
        """Whether it is the code of a job, and not, say, a report that quotes one."""
        if _EDITORS_BACKUP.fullmatch(self.name) or not self.mentions_job:
            return False
        is_python = ".py" in self.name.lower() or extension(self.name) == ".ipynb"
        return is_python or parsed(self.text) is not None
