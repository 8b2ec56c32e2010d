"""The files that a notebook stands for. Cells are read as text; nothing is run."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from mrdojo.classroom.intake.cell_job import job_from_cells
from mrdojo.classroom.intake.names import JobNames, job_file
from mrdojo.errors import UserError

_WRITEFILE = re.compile(r"%%(?:write)?file[ \t]+(.*)")
_ARGUMENT = re.compile(r""""([^"]+)"|'([^']+)'|(\S+)""")
_APPEND = ("-a", "--append")


def notebook_files(notebook: dict[str, Any], job_name: str) -> dict[str, str]:
    """File name -> source: what `%%writefile` cells write, and the job if they do not write it.

    `job_name` is `inverted_index.py`, `inverted_index` or `inverted-index`. A notebook without
    that job gives no such file. One with no list of cells, or with rival jobs, is a UserError.
    """
    challenge = job_name.removesuffix(".py")
    files = written_files(notebook)
    if not any(JobNames([challenge]).of_file(name, ".py") for name in files) and (
        job := job_from_cells(list(_code_cells(notebook)))
    ):
        files[job_file(challenge)] = job
    return files


def written_files(notebook: dict[str, Any]) -> dict[str, str]:
    """What running the `%%writefile` cells from top to bottom would leave."""
    pieces: dict[str, dict[str, None]] = {}
    for cell in _code_cells(notebook):
        first_line, _, body = cell.partition("\n")
        if not (magic := _WRITEFILE.match(first_line)):
            continue
        arguments = ["".join(quoting) for quoting in _ARGUMENT.findall(magic[1])]
        paths = [argument for argument in arguments if argument not in _APPEND]
        if len(paths) != 1 or not (name := _name_inside(paths[0])):
            continue
        if len(arguments) == 1:
            pieces[name] = {}
        # Keyed by its text, so that a duplicated cell is appended once.
        pieces.setdefault(name, {})[body] = None
    return {name: "".join(bodies) for name, bodies in pieces.items()}


def _name_inside(path: str) -> str:
    """The path, or only its last part if it would lead out of the notebook's folder."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    if not parts or parts[-1] == ".." or "\0" in path:
        return ""
    leads_out = ".." in parts or re.match(r"[/\\~]|[A-Za-z]:", path)
    return parts[-1] if leads_out else "/".join(parts)


def _code_cells(notebook: dict[str, Any]) -> Iterator[str]:
    """Each readable code cell, tidied as IPython tidies it before looking for a magic."""
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise UserError("is a damaged notebook: it has no list of cells")
    for cell in cells:
        if not isinstance(cell, dict) or cell.get("cell_type") in ("markdown", "raw"):
            continue
        source = cell.get("source")
        if isinstance(source, list) and all(isinstance(line, str) for line in source):
            source = "".join(source)
        if isinstance(source, str) and source.strip():
            source = re.sub(r"\r\n?", "\n", source)
            blank = len(source) - len(source.lstrip())
            source = source[source.rfind("\n", 0, blank) + 1 :]
            source = textwrap.dedent(source) if source[0] in " \t" else source
            yield source.removesuffix("\n") + "\n"
