"""Self-contained HTML pages, from the templates beside this file."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from mrdojo.escaping import printable


def _as_text(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    """A page in which every value is shown as text."""
    return _environment().get_template(template).render(values)
