"""Paths that a results folder remembers."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Place:
    """A file or folder that is found again if the results move, alone or together with it."""

    absolute: str
    from_results: str

    @classmethod
    def of(cls, path: Path, out: Path) -> Self:
        # A link to a file is not followed, since a course file's neighbours are the link's.
        absolute = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        if absolute.drive != out.resolve().drive:
            return cls(str(absolute), str(absolute))
        return cls(str(absolute), os.path.relpath(absolute, out.resolve()))

    def path(self, out: Path) -> Path:
        moved_along = Path(os.path.normpath(out.resolve() / self.from_results))
        return moved_along if moved_along.exists() else Path(self.absolute)

    def is_same(self, other: "Place") -> bool:
        return self.absolute == other.absolute or self.from_results == other.from_results
