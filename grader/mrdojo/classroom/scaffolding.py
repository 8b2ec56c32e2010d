"""Starts a private challenge from a small one that already works."""

import re
from pathlib import Path
from string import Template

from mrdojo.catalog import challenges
from mrdojo.catalog.course import FILE_NAME
from mrdojo.errors import UserError
from mrdojo.saving import create_missing

_TEMPLATES = Path(__file__).with_name("scaffold")
_PLACES = {
    "README.md": "challenges/$name/README.md",
    "challenge.toml": "challenges/$name/challenge.toml",
    "starter.py": "challenges/$name/$name.py",
    "model.py": "challenges/$name/model.py",
    "tests.py": "challenges/$name/test_$name.py",
    "plot.py": "challenges/$name/plot.py",
    "solution.py": "solutions/$name.py",
}


def scaffold(new_id: str, root: Path) -> list[str]:
    """Write a challenge under `root`, and a course file if there is none. Returns their names."""
    name = new_id.replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or name in ("model", "plot", "mrjob"):
        raise UserError(f"{new_id!r} cannot be an ID; use lower-case words joined by hyphens")
    parts = name.split("_")
    fields = {
        "name": name,
        "id": "-".join(parts),
        "title": " ".join(parts).capitalize(),
        "job_class": "".join(map(str.capitalize, parts)) + "Job",
    }
    places = {file: Template(place).substitute(fields) for file, place in _PLACES.items()}
    for taken in (challenges.BUILT_IN / name, *(root / place for place in places.values())):
        if taken.exists():
            raise UserError(f"{taken}: already exists; choose another ID")
    if not (root / FILE_NAME).exists() and (root / "challenges").resolve() != challenges.BUILT_IN:
        places[FILE_NAME] = FILE_NAME
    files = {
        place: Template((_TEMPLATES / f"{file}.in").read_text("utf-8")).substitute(fields).encode()
        for file, place in places.items()
    }
    create_missing(root, files)
    return list(files)
