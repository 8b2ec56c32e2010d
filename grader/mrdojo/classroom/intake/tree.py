"""Folders and archives seen as one kind of read-only tree, in which no link or path leads out."""

import lzma
import os
import re
import stat
import tarfile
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
from mrdojo.classroom.intake.names import archive_ending

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
_VIRTUALENV_PARTS = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}
_UNPACKING_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
_READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, *_UNPACKING_ERRORS)
LINK = "is a link, and links are not followed"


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
    def is_archive(self) -> bool:
        return not self.is_folder and bool(archive_ending(self.name))

    @property
    def holds_files(self) -> bool:
        return self.is_folder or self.is_archive

    def children(self) -> list["Item"]:
        """What a folder holds, by name, without what tools leave behind."""
        with reading():
            items = self.listing() if self.listing else []
        names = {item.name for item in items}
        # An environment made in the student's own folder is mixed with their files.
        if "conda-meta" in names:
            items = [item for item in items if item.name.endswith((".py", ".ipynb"))]
        if "pyvenv.cfg" in names:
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


def name_from(raw: bytes) -> str:
    return unicodedata.normalize("NFC", raw.decode("utf-8", "backslashreplace"))


def disk_item(path: Path, origin: str | None = None) -> Item:
    name = name_from(os.fsencode(path.name))
    origin = name if origin is None else origin
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Item(name, origin, listing=partial(_disk_listing, path, origin), on_disk=path)
    if stat.S_ISREG(status.st_mode):
        return Item(name, origin, status.st_size, opener=lambda: path.open("rb"), on_disk=path)
    return Item(name, origin, fault=LINK if path.is_symlink() else "is not an ordinary file")


def _disk_listing(folder: Path, origin: str) -> list[Item]:
    return [
        disk_item(path, path_inside(origin, name_from(os.fsencode(path.name))))
        for path in sorted(folder.iterdir())
    ]


def path_inside(origin: str, name: str) -> str:
    return f"{origin}/{name}" if origin else name


def walk(item: Item, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Item]]:
    """Each file below a folder with its path from there, or a file with `place` itself."""
    if not item.is_folder:
        yield place, item
        return
    if len(place) > limits.FOLDER_DEPTH:
        raise Unusable(f"has folders nested more than {limits.FOLDER_DEPTH} deep")
    for child in item.children():
        yield from walk(child, (*place, child.name))
