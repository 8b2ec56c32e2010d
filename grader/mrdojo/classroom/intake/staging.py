"""One student's uploads as a flat list of files, with archives and notebooks opened."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.archives import archive_blocks, archive_folder
from mrdojo.classroom.intake.cell_job import job_from_cells
from mrdojo.classroom.intake.code import mentions_job
from mrdojo.classroom.intake.files import File
from mrdojo.classroom.intake.layouts import Upload
from mrdojo.classroom.intake.limits import MB, Unusable
from mrdojo.classroom.intake.names import KnownJobs, extension
from mrdojo.classroom.intake.notebooks import code_cells, starters_first, written_files
from mrdojo.classroom.intake.tree import Item, walk

_OVER = "takes the submission over the limit of"
_TOO_MANY = f"{_OVER} {limits.STUDENT_FILES:,} files"
_TOO_BIG = f"{_OVER} {limits.STUDENT_BYTES // MB} MB"
_ARCHIVES_TOO_BIG = f"{_OVER} {limits.STUDENT_ARCHIVE_BYTES // MB} MB of archives"


def staged(uploads: list[Upload], folder: Path, known: KnownJobs) -> list[File]:
    """Each file in the uploads, with its copy in `folder`."""
    staging = _Staging(folder, known)
    for upload in uploads:
        staging.add(upload.item, File((upload.name,), upload.item.origin, "", upload.late), 0)
    return staging.files


class _Staging:
    """Copies are stored under numbers, so no name in a submission decides where one goes."""

    def __init__(self, folder: Path, known: KnownJobs) -> None:
        self.files: list[File] = []
        self._folder = folder
        self._known = known
        self._count = 0
        # The bytes that are left, by the message for running out of them.
        self._room = {
            _TOO_BIG: limits.STUDENT_BYTES,
            _ARCHIVES_TOO_BIG: limits.STUDENT_ARCHIVE_BYTES,
        }

    def add(self, item: Item, file: File, depth: int) -> None:
        """`depth` is the number of archives that the item lies in."""
        count_before = len(self.files)
        is_notebook = extension(file.name) == ".ipynb"
        try:
            if item.is_folder:
                self._add_folder(item, file, depth)
            elif item.fault:
                raise Unusable(item.fault)
            elif item.is_archive:
                self._add_archive(item, file, depth + 1)
            elif is_notebook:
                self._add_notebook(item, file)
            else:
                self.files.append(self._stored(file, item.blocks(), item.size))
        except Unusable as fault:
            del self.files[count_before:]
            holds_files = item.holds_files or is_notebook
            self.files.append(replace(file, fault=str(fault), holds_files=holds_files))

    def _add_folder(self, folder: Item, file: File, depth: int) -> None:
        room = max(limits.STUDENT_FILES - self._count, 0)
        members = list(islice(walk(folder), room + 1))
        if len(members) > room:
            raise Unusable(_TOO_MANY)
        # The declared sizes allow a quick refusal; `_stored` counts the real bytes.
        if sum(item.size for _, item in members if not item.is_archive) > self._room[_TOO_BIG]:
            raise Unusable(_TOO_BIG)
        for place, item in members:
            member = File((*file.place[:-1], *place), item.origin, folder.origin, file.late)
            self.add(item, member, depth)

    def _add_archive(self, item: Item, file: File, depth: int) -> None:
        if depth > limits.ARCHIVE_DEPTH:
            raise Unusable(f"is nested more than {limits.ARCHIVE_DEPTH} archives deep")
        copy = self._stored(file, archive_blocks(item), item.size, _ARCHIVES_TOO_BIG).stored
        assert copy
        count_before = len(self.files)
        with archive_folder(copy, item, limits.STUDENT_INDEX_BYTES) as folder:
            self._add_folder(folder, file, depth)
        if len(self.files) == count_before:
            self.files.append(replace(file, fault="is empty, or has only hidden folders"))

    def _add_notebook(self, item: Item, file: File) -> None:
        """Add the files that its cells write, and the job in its other cells under its own name."""
        if item.size > limits.NOTEBOOK_BYTES:
            raise Unusable(f"is over a notebook's limit of {limits.NOTEBOOK_BYTES // MB} MB")
        notebook = self._stored(file, item.blocks(), item.size)
        assert notebook.stored
        try:
            content = json.loads(notebook.stored.read_bytes())
        except (ValueError, RecursionError):
            raise Unusable("is a damaged notebook") from None
        cells = starters_first(list(code_cells(content)), self._known)
        inside = replace(file, container=file.origin)
        written = written_files(cells)
        for name, (*earlier, last) in written.items():
            place = (*file.place[:-1], *name.split("/"))
            self._add_text(replace(inside, place=place), last)
            for version in filter(mentions_job, earlier):
                self._add_text(replace(inside, place=place, overwritten=True), version)
        try:
            job = job_from_cells(cells)
        except Unusable as fault:
            self.files.append(replace(file, fault=str(fault), holds_files=True))
            return
        if job:
            self._add_text(inside, job)
        elif not any(map(self._known.of_script, written)):
            self.files.append(notebook)

    def _add_text(self, file: File, text: str) -> None:
        content = text.encode(errors="backslashreplace")
        self.files.append(self._stored(file, [content], len(content)))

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
        is_module = extension(file.name) == ".py"
        with path.open("wb") as copy:
            for block in blocks:
                self._room[limit] -= len(block)
                if self._room[limit] < 0:
                    raise Unusable(limit)
                copy.write(block)
                # Python reads a module the same whatever its line ends.
                digest.update(block.replace(b"\r\n", b"\n") if is_module else block)
        return replace(file, stored=path, digest=digest.hexdigest())
