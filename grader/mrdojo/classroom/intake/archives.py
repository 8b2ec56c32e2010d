"""Zips and tar files, opened as folders. Nothing is ever unpacked under a member's own name."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from mrdojo.classroom.intake.limits import MB, Unusable
from mrdojo.classroom.intake.names import archive_ending
from mrdojo.classroom.intake.tree import LINK, Item, name_from, path_inside, reading

_UTF8_FLAG = 1 << 11
_ENCRYPTED_FLAG = 1
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    **dict.fromkeys([".tar.gz", ".tgz"], gzip.open),
    **dict.fromkeys([".tar.bz2", ".tbz", ".tbz2"], bz2.open),
    **dict.fromkeys([".tar.xz", ".txz"], lzma.open),
}

# A file in an archive, with the parts of its path. A folder's last part is empty.
Member = tuple[list[str], Item]


def archive_blocks(item: Item) -> Iterator[bytes]:
    """The bytes of a zip, or of a tar file without its compression."""
    ending = archive_ending(item.name)
    if ending in (".zip", ".tar"):
        yield from item.blocks()
    elif ending in _DECOMPRESSORS and item.opener:
        with reading(), item.opener() as packed:
            yield from replace(item, opener=partial(_DECOMPRESSORS[ending], packed)).blocks()
    else:
        raise Unusable("is a kind of archive that cannot be opened here; zip and tar files can")


class _ArchiveFile(io.FileIO):
    """zipfile and tarfile load an index or a header in one read, so a huge one is refused here."""

    index_limit = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > self.index_limit:
            raise Unusable(_too_many(self.index_limit))
        return super().read(size)


def _too_many(index_limit: int) -> str:
    return f"lists too many files: its index is over {index_limit // MB} MB"


@contextmanager
def archive_folder(path: Path, item: Item, index_limit: int) -> Iterator[Item]:
    """The zip or plain tar file at `path` as a folder, under the name and origin of `item`."""
    with reading():
        source = _ArchiveFile(path)
    with source:
        source.index_limit = index_limit
        is_tar = archive_ending(item.name).startswith(".t")
        with reading():
            members = list(_tar_members(source) if is_tar else _zip_members(source))
        size = sum(member.size for _, member in members)
        yield Item(item.name, item.origin, size, partial(_listing, members, item.origin, 0))


def _zip_members(source: _ArchiveFile) -> Iterator[Member]:
    archive = zipfile.ZipFile(source)
    for info in archive.infolist():
        # macOS and Linux write UTF-8 names without the flag, which zipfile then reads as CP437.
        path = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
        yield _member(path, info.file_size, partial(archive.open, info), _zip_fault(info))


def _zip_fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password"
    # zipfile unpacks the other methods without a bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method other than the usual one, Deflate"
    return ""


def _tar_members(source: _ArchiveFile) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=source, encoding="utf-8")
    index_bytes = 0
    for info in archive:
        index_bytes += info.offset_data - info.offset
        # A tar file's headers are padded to about ten times the size of a zip's.
        if index_bytes > 10 * source.index_limit:
            raise Unusable(_too_many(10 * source.index_limit))
        if not info.isdir():
            path = info.name.encode("utf-8", "surrogateescape")
            fault = "" if info.isfile() else LINK
            yield _member(path, info.size, partial(archive.extractfile, info), fault)


def _member(path: bytes, size: int, opener: Callable[[], Any], fault: str) -> Member:
    *folders, name = map(name_from, re.split(rb"[/\\]", path))
    parts = [folder for folder in folders if folder not in ("", ".")] + [name]
    return parts, Item(name, "", size, opener=None if fault else opener, fault=fault)


def _listing(members: list[Member], origin: str, depth: int) -> list[Item]:
    """What one folder of an archive holds, given all of the members below it."""
    items = []
    folders: dict[str, list[Member]] = {}
    for parts, item in members:
        name = parts[depth]
        if name == ".." or "\0" in name or re.fullmatch("[A-Za-z]:", name):
            if item.name:
                path = path_inside(origin, "/".join(parts[depth:]))
                items.append(
                    Item(item.name, path, fault="has a path that leads out of its archive")
                )
        elif depth + 1 < len(parts):
            folders.setdefault(name, []).append((parts, item))
        elif name not in ("", "."):
            items.append(replace(item, origin=path_inside(origin, name)))
    for name, inside in folders.items():
        path = path_inside(origin, name)
        items.append(Item(name, path, listing=partial(_listing, inside, path, depth + 1)))
    return items
