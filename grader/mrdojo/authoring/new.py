"""Starts a private challenge from a small one that already works."""

import re
from pathlib import Path
from string import Template

from mrdojo.catalog import challenges
from mrdojo.catalog.course import FILE_NAME
from mrdojo.errors import UserError
from mrdojo.saving import create_missing

KINDS = ("text", "table", "graph")

_RESERVED = ("model", "plot", "lookup", "mrjob")
_TEMPLATES = Path(__file__).with_name("templates")
_PLACES = {
    "README.md": "challenges/$name/README.md",
    "challenge.toml": "challenges/$name/challenge.toml",
    "starter.py": "challenges/$name/$name.py",
    "model.py": "challenges/$name/model.py",
    "tests.py": "challenges/$name/test_$name.py",
    "plot.py": "challenges/$name/plot.py",
    "solution.py": "solutions/$name.py",
    FILE_NAME: FILE_NAME,
}


def texts_of(kind: str, new_id: str) -> dict[str, str]:
    """The files of a new challenge of this kind, by the names of their templates."""
    parts = re.split("[-_]", new_id)
    fields = {
        "name": "_".join(parts),
        "id": "-".join(parts),
        "job_class": "".join(map(str.capitalize, parts)) + "Job",
    }
    templates = [*(_TEMPLATES / kind).glob("*.in"), *_TEMPLATES.glob("*.in")]
    return {path.stem: Template(path.read_text("utf-8")).substitute(fields) for path in templates}


def scaffold(new_id: str, root: Path, kind: str = "text") -> list[str]:
    """Write a challenge under `root`, and a course file if there is none. Returns their names."""
    name = new_id.replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or name in _RESERVED:
        raise UserError(f"{new_id!r} cannot be an ID; use lower-case words joined by hyphens")
    texts = texts_of(kind, new_id)
    files = {
        Template(place).substitute(name=name): texts[template].encode()
        for template, place in _PLACES.items()
        if template in texts
    }
    if (root / FILE_NAME).exists() or (root / "challenges").resolve() == challenges.BUILT_IN:
        del files[FILE_NAME]
    for taken in (challenges.BUILT_IN / name, *(root / place for place in files)):
        if taken.exists():
            raise UserError(f"{taken}: already exists; choose another ID")
    create_missing(root, files)
    return list(files)
