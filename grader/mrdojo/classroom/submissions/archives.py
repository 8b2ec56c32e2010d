"""Lists the files in a folder, a zip or a tar file. No link or path ever leads out of one."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from mrdojo.classroom.submissions import limits
from mrdojo.classroom.submissions.files import File, opener_of, reading
from mrdojo.classroom.submissions.limits import MB, Unusable
from mrdojo.classroom.submissions.names import archive_ending

_LINK = "is a link, and links are not followed"
_TOO_DEEP = f"has folders nested more than {limits.FOLDER_DEPTH} deep"
_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
_VIRTUALENV_PARTS = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}
_UTF8_FLAG = 1 << 11
_ENCRYPTED_FLAG = 1
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    **dict.fromkeys([".tar.gz", ".tgz"], gzip.open),
    **dict.fromkeys([".tar.bz2", ".tbz", ".tbz2"], bz2.open),
    **dict.fromkeys([".tar.xz", ".txz"], lzma.open),
}

# Both listings are flat. A folder is listed too, as a file with no name inside it, so that a
# student whose folder is empty is still a student.


def files_in_folder(folder: Path) -> list[File]:
    """Everything below a folder, without what tools leave behind."""
    with reading():
        return _without_clutter(_on_disk(folder, ()))


def _on_disk(folder: Path, place: tuple[str, ...]) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        inner = (*place, _name_from(os.fsencode(path.name)))
        file = File(inner, "/".join(inner))
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            yield replace(file, size=status.st_size, opener=opener_of(path), on_disk=path)
        elif not stat.S_ISDIR(status.st_mode):
            yield replace(file, fault=_LINK if path.is_symlink() else "is not an ordinary file")
        elif not _is_clutter_folder(path.name):
            fault = _TOO_DEEP if len(inner) > limits.FOLDER_DEPTH else ""
            if not os.access(path, os.R_OK | os.X_OK):
                fault = "is a folder that you have no right to read"
            yield File((*inner, ""), file.origin, fault=fault, holds_files=True)
            if not fault:
                yield from _on_disk(path, inner)


@contextmanager
def files_in_archive(path: Path, archive: File, index_limit: int) -> Iterator[list[File]]:
    """The files in the zip or plain tar file at `path`, which is a copy of `archive`."""
    with reading():
        source = _ArchiveFile(path)
    with source:
        source.index_limit = index_limit
        members = _tar_members if archive_ending(archive.name).startswith(".t") else _zip_members
        with reading():
            files = _without_clutter(members(source))
        prefix = f"{archive.origin}/" if archive.origin else ""
        yield [replace(file, origin=prefix + file.origin) for file in files]


def archive_blocks(archive: File) -> Iterator[bytes]:
    """The bytes of a zip, or of a tar file without its compression."""
    ending = archive_ending(archive.name)
    if ending in (".zip", ".tar"):
        yield from archive.blocks()
    elif ending in _DECOMPRESSORS and archive.opener:
        with reading(), archive.opener() as packed:
            yield from replace(archive, opener=partial(_DECOMPRESSORS[ending], packed)).blocks()
    else:
        raise Unusable("is a kind of archive that cannot be opened here; zip and tar files can")


class _ArchiveFile(io.FileIO):
    """zipfile and tarfile load an index or a header in one read, so a huge one is refused here."""

    index_limit = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > self.index_limit:
            raise Unusable(f"lists too many files: its index is over {self.index_limit // MB} MB")
        return super().read(size)


def _zip_members(source: _ArchiveFile) -> Iterator[File]:
    archive = zipfile.ZipFile(source)
    for info in archive.infolist():
        # macOS and Linux write UTF-8 names without the flag, which zipfile then reads as CP437.
        path = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
        yield _member(path, info.file_size, partial(archive.open, info), _zip_fault(info))


def _zip_fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password"
    # zipfile unpacks the other methods without a bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method other than the usual one, Deflate"
    return ""


def _tar_members(source: _ArchiveFile) -> Iterator[File]:
    archive = tarfile.TarFile(fileobj=source, encoding="utf-8")
    for info in archive:
        if not info.isdir():
            path = info.name.encode("utf-8", "surrogateescape")
            fault = "" if info.isfile() else _LINK
            yield _member(path, info.size, partial(archive.extractfile, info), fault)


def _member(path: bytes, size: int, opener: Callable[[], Any], fault: str) -> File:
    *folders, name = map(_name_from, re.split(rb"[/\\]", path))
    place = (*(folder for folder in folders if folder not in ("", ".")), name)
    origin = "/".join(place).removesuffix("/")
    for depth, part in enumerate(place):
        if part == ".." or "\0" in part or re.fullmatch("[A-Za-z]:", part):
            leads_out = "has a path that leads out of its archive"
            return File((*place[:depth], name.strip(".")), origin, fault=leads_out)
        if depth > limits.FOLDER_DEPTH:
            return File((*place[:depth], ""), origin, fault=_TOO_DEEP, holds_files=True)
    if name in ("", "."):
        return File((*place[:-1], ""), origin, holds_files=True)
    return File(place, origin, size, None if fault else opener, fault)


def _name_from(raw: bytes) -> str:
    return unicodedata.normalize("NFC", raw.decode("utf-8", "backslashreplace"))


def _is_clutter_folder(name: str) -> bool:
    return name.startswith(".") or bool(_CLUTTER.fullmatch(name))


def _without_clutter(listing: Iterable[File]) -> list[File]:
    files = [
        file
        for file in listing
        if not (_CLUTTER.fullmatch(file.name) or any(map(_is_clutter_folder, file.place[:-1])))
    ]
    # An environment made in the student's own folder is mixed with their files.
    virtualenvs = {file.place[:-1] for file in files if file.name == "pyvenv.cfg"}
    condas = {file.place[:-2] for file in files if file.place[-2:-1] == ("conda-meta",)}

    def is_of_an_environment(place: tuple[str, ...]) -> bool:
        return any(
            (place[:depth] in virtualenvs and part.lower() in _VIRTUALENV_PARTS)
            or (place[:depth] in condas and not part.endswith((".py", ".ipynb")))
            for depth, part in enumerate(place)
        )

    return sorted((f for f in files if not is_of_an_environment(f.place)), key=lambda f: f.place)
