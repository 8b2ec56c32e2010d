"""The picture of a challenge's output, drawn by the plot.py in its folder."""

import io
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from mrdojo.catalog.challenges import Challenge
from mrdojo.errors import UserError
from mrdojo.explore.charts import View, style
from mrdojo.explore.outputs import quoted
from mrdojo.saving import save

Records = Mapping[str, Any] | Iterable[tuple[Any, Any]]

# Each format, with the metadata that leaves out the date: the same output gives the same file.
FORMATS: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
DEFAULT_VIEW = View()


def figure_for(challenge: Challenge, records: Records, view: View = DEFAULT_VIEW) -> Figure:
    """The picture of these records, given as a mapping or as (key, value) pairs."""
    by_key = _by_key(records)
    with house_style():
        figure = Figure()
        challenge.module("plot").draw(figure, by_key, view)
    return figure


def save_plot(
    challenge: Challenge, records: Records, path: Path, view: View = DEFAULT_VIEW
) -> None:
    """Write the picture as PNG, SVG or PDF, by the path's suffix."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise UserError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    figure = figure_for(challenge, records, view)
    picture = io.BytesIO()
    with house_style():
        figure.savefig(picture, format=kind, metadata=FORMATS[kind])
    save(path, picture.getvalue())


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", style()]), warnings.catch_warnings():
        # A letter that no font has is drawn as a box, which says as much as a warning for each.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _by_key(records: Records) -> dict[str, Any]:
    by_key: dict[str, Any] = {}
    for key, value in records.items() if isinstance(records, Mapping) else records:
        if not isinstance(key, str):
            raise UserError(f"the key {quoted(json.dumps(key))} should be a string")
        if key in by_key:
            raise UserError(f"the key {quoted(key)} has more than one record")
        by_key[key] = value
    if not by_key:
        raise UserError("the output holds no records, so there is nothing to draw")
    return by_key
