"""Folders and zips seen as one kind of read-only tree, in which no link or path leads out."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from mrdojo.classroom.intake import limits
from mrdojo.classroom.intake.limits import MB, Unusable
from mrdojo.classroom.intake.names import extension

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini"
    r"|.*\.pyc",
    re.IGNORECASE,
)
_VIRTUALENV_PARTS = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}
_READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
_UTF8_FLAG = 1 << 11
_ENCRYPTED_FLAG = 1
_LINK = "is a link, and links are not followed"


@dataclass(frozen=True)
class Item:
    """A folder (it has `listing`), a file (it has `opener`), or a refusal (it has `fault`)."""

    name: str
    origin: str
    size: int = 0
    listing: Callable[[], list["Item"]] | None = None
    opener: Callable[[], IO[bytes]] | None = None
    fault: str = ""
    on_disk: Path | None = None

    @property
    def is_folder(self) -> bool:
        return self.listing is not None

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and extension(self.name) == ".zip"

    def children(self) -> list["Item"]:
        """What a folder holds, by name, without what tools leave behind."""
        with reading():
            items = self.listing() if self.listing else []
        names = {item.name for item in items}
        if "conda-meta" in names:
            return []
        if "pyvenv.cfg" in names:
            # `python -m venv .` mixes the environment with the student's own files.
            items = [item for item in items if item.name.lower() not in _VIRTUALENV_PARTS]
        return sorted((item for item in items if not _is_clutter(item)), key=lambda i: i.name)

    def blocks(self) -> Iterator[bytes]:
        if self.opener is None:
            raise Unusable(self.fault)
        with reading(), self.opener() as stream:
            while block := stream.read(MB):
                yield block


def _is_clutter(item: Item) -> bool:
    return bool(_CLUTTER.fullmatch(item.name)) or (item.is_folder and item.name.startswith("."))


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise Unusable(f"is damaged or cannot be read ({cause})") from None


def _name_from(raw: bytes) -> str:
    return unicodedata.normalize("NFC", raw.decode("utf-8", "backslashreplace"))


def disk_item(path: Path, origin: str | None = None) -> Item:
    name = _name_from(os.fsencode(path.name))
    origin = name if origin is None else origin
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Item(name, origin, listing=partial(_disk_listing, path, origin), on_disk=path)
    if stat.S_ISREG(status.st_mode):
        return Item(name, origin, status.st_size, opener=lambda: path.open("rb"), on_disk=path)
    return Item(name, origin, fault=_LINK if path.is_symlink() else "is not an ordinary file")


def _disk_listing(folder: Path, origin: str) -> list[Item]:
    return [
        disk_item(path, _inside(origin, _name_from(os.fsencode(path.name))))
        for path in sorted(folder.iterdir())
    ]


def _inside(origin: str, name: str) -> str:
    return f"{origin}/{name}" if origin else name


class _ZipSource(io.FileIO):
    """zipfile loads a zip's whole index in one read, so this is where a huge one is refused."""

    index_limit = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > self.index_limit:
            raise Unusable(f"lists too many files: its index is over {self.index_limit // MB} MB")
        return super().read(size)


@contextmanager
def zip_folder(path: Path, item: Item, index_limit: int) -> Iterator[Item]:
    """The zip at `path` as a folder, under the name and origin of `item`."""
    with reading():
        source = _ZipSource(path)
    with source:
        source.index_limit = index_limit
        with reading():
            archive = zipfile.ZipFile(source)
        with archive:
            members = [(_member_path(info), info) for info in archive.infolist()]
            listing = partial(_zip_listing, archive, members, item.origin, 0)
            size = sum(info.file_size for _, info in members)
            yield Item(item.name, item.origin, size, listing)


def _member_path(info: zipfile.ZipInfo) -> list[str]:
    """The parts of a member's path. A folder's last part is empty."""
    # macOS and Linux write UTF-8 names without the flag, which zipfile then reads as CP437.
    raw = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
    *folders, name = re.split(rb"[/\\]", raw)
    return [_name_from(part) for part in folders if part not in (b"", b".")] + [_name_from(name)]


def _zip_listing(
    archive: zipfile.ZipFile,
    members: list[tuple[list[str], zipfile.ZipInfo]],
    origin: str,
    depth: int,
) -> list[Item]:
    items = []
    folders: dict[str, list[tuple[list[str], zipfile.ZipInfo]]] = {}
    for member in members:
        parts, info = member
        name = parts[depth]
        if name == ".." or "\0" in name or re.fullmatch("[A-Za-z]:", name):
            if parts[-1]:
                path = _inside(origin, "/".join(parts[depth:]))
                items.append(Item(parts[-1], path, fault="has a path that leads out of its zip"))
        elif depth + 1 < len(parts):
            folders.setdefault(name, []).append(member)
        elif name not in ("", "."):
            opener = None if (fault := _member_fault(info)) else partial(archive.open, info)
            items.append(Item(name, _inside(origin, name), info.file_size, None, opener, fault))
    for name, inside in folders.items():
        path = _inside(origin, name)
        listing = partial(_zip_listing, archive, inside, path, depth + 1)
        items.append(Item(name, path, listing=listing))
    return items


def _member_fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "is protected by a password"
    # zipfile unpacks the other methods without a bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method other than the usual one, Deflate"
    return ""


def walk(item: Item, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Item]]:
    """Each file below a folder with its path from there, or a file with `place` itself."""
    if not item.is_folder:
        yield place, item
        return
    if len(place) > limits.FOLDER_DEPTH:
        raise Unusable(f"has folders nested more than {limits.FOLDER_DEPTH} deep")
    for child in item.children():
        yield from walk(child, (*place, child.name))
