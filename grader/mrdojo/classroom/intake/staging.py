"""One student's uploads as a flat list of files, with zips and notebooks opened."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.layouts import Upload
from mrdojo.classroom.intake.limits import MB, Unusable
from mrdojo.classroom.intake.names import JobNames, extension, job_file
from mrdojo.classroom.intake.notebooks import notebook_files, written_files
from mrdojo.classroom.intake.tree import Item, walk, zip_folder
from mrdojo.errors import UserError

_TOO_MANY = f"takes the submission over the limit of {limits.STUDENT_FILES:,} files"
_TOO_BIG = f"takes the submission over the limit of {limits.STUDENT_BYTES // MB} MB"
_ZIP_TOO_BIG = f"takes the submission over the limit of {limits.STUDENT_ZIP_BYTES // MB} MB of zips"


@dataclass(frozen=True)
class File:
    """A file of the student's, with a stored copy or else a fault."""

    place: tuple[str, ...]  # Its path, were each zip and notebook unpacked where it lies.
    origin: str
    container: str  # The origin of the zip, notebook or folder that brought it, if any.
    late: bool
    stored: Path | None = None
    digest: str = ""
    fault: str = ""
    hides: tuple[str, ...] = ()  # The challenges that this faulty file is known to be for.
    may_hide_any: bool = False
    from_writefile: bool = False

    @property
    def name(self) -> str:
        return self.place[-1]


class Staging:
    """Copies are stored under numbers, so no name in a submission decides where one goes."""

    def __init__(self, folder: Path, names: JobNames) -> None:
        self.files: list[File] = []
        self.idle_notebooks: list[File] = []
        self._folder = folder
        self._names = names
        self._count = 0
        self._room = {_TOO_BIG: limits.STUDENT_BYTES, _ZIP_TOO_BIG: limits.STUDENT_ZIP_BYTES}

    def add(self, upload: Upload) -> None:
        self._add(upload.item, File((upload.name,), upload.item.origin, "", upload.late), 0)

    def _add(self, item: Item, file: File, zip_depth: int) -> None:
        count_before = len(self.files)
        try:
            if item.is_folder:
                self._add_folder(item, file, zip_depth)
            elif item.fault:
                raise Unusable(item.fault)
            elif item.is_zip:
                self._add_zip(item, file, zip_depth + 1)
            elif extension(file.name) == ".ipynb":
                self._add_notebook(item, file)
            else:
                self.files.append(self._stored(file, item.blocks(), item.size))
        except Unusable as fault:
            del self.files[count_before:]
            named = self._names.of_file(file.name, ".py", ".ipynb", ".zip")
            opaque = item.is_folder or item.is_zip or extension(file.name) == ".ipynb"
            hides = (named,) if named else ()
            self.files.append(
                replace(file, fault=str(fault), hides=hides, may_hide_any=opaque and not named)
            )

    def _add_folder(self, folder: Item, file: File, zip_depth: int) -> None:
        room = max(limits.STUDENT_FILES - self._count, 0)
        members = list(islice(walk(folder), room + 1))
        if len(members) > room:
            raise Unusable(_TOO_MANY)
        # The declared sizes allow a quick refusal; `_stored` counts the real bytes.
        if sum(item.size for _, item in members if not item.is_zip) > self._room[_TOO_BIG]:
            raise Unusable(_TOO_BIG)
        for place, item in members:
            member = File((*file.place[:-1], *place), item.origin, folder.origin, file.late)
            self._add(item, member, zip_depth)

    def _add_zip(self, item: Item, file: File, zip_depth: int) -> None:
        if zip_depth > limits.ZIP_DEPTH:
            raise Unusable(f"is nested more than {limits.ZIP_DEPTH} zips deep")
        copy = self._stored(file, item.blocks(), item.size, _ZIP_TOO_BIG).stored
        assert copy
        with zip_folder(copy, item, limits.STUDENT_ZIP_INDEX_BYTES) as folder:
            self._add_folder(folder, file, zip_depth)

    def _add_notebook(self, item: Item, file: File) -> None:
        if item.size > limits.NOTEBOOK_BYTES:
            raise Unusable(f"is over a notebook's limit of {limits.NOTEBOOK_BYTES // MB} MB")
        copy = self._stored(file, item.blocks(), item.size).stored
        assert copy
        content = copy.read_bytes()
        try:
            notebook = json.loads(content)
            written = written_files(notebook)
        except (ValueError, RecursionError):
            self.files.append(self._damaged_notebook(file, content))
            return
        challenge = self._names.of_file(file.name, ".ipynb")
        try:
            sources = notebook_files(notebook, job_file(challenge)) if challenge else written
        except UserError as error:
            raise Unusable(str(error)) from None
        for name, source in sources.items():
            place = (*file.place[:-1], *name.split("/"))
            inside = File(
                place, file.origin, file.origin, file.late, from_writefile=name in written
            )
            text = source.encode(errors="backslashreplace")
            self.files.append(self._stored(inside, [text], len(text)))
        if not any(self._names.of_file(name, ".py") for name in sources):
            self.idle_notebooks.append(file)

    def _damaged_notebook(self, file: File, content: bytes) -> File:
        """What is left of its text may still say which jobs it wrote."""
        written = re.findall(rb"%%(?:write)?file [^\n]{0,200}?([\w-]{1,200}\.py)", content)
        named = [self._names.of_file(name.decode(), ".py") for name in written]
        by_name = self._names.of_file(file.name, ".ipynb")
        hides = tuple(filter(None, [by_name, *named]))
        return replace(file, fault="is a damaged notebook", hides=hides, may_hide_any=not by_name)

    def _stored(
        self, file: File, blocks: Iterable[bytes], size: int, limit: str = _TOO_BIG
    ) -> File:
        if self._count >= limits.STUDENT_FILES:
            raise Unusable(_TOO_MANY)
        if size > self._room[limit]:
            raise Unusable(limit)
        self._count += 1
        path = self._folder / str(self._count)
        digest = hashlib.sha256()
        with path.open("wb") as copy:
            for block in blocks:
                self._room[limit] -= len(block)
                if self._room[limit] < 0:
                    raise Unusable(limit)
                copy.write(block)
                # Python reads a module the same whatever its line ends.
                digest.update(
                    block.replace(b"\r\n", b"\n") if extension(file.name) == ".py" else block
                )
        return replace(file, stored=path, digest=digest.hexdigest())
