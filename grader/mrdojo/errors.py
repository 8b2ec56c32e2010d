"""The one exception for errors that users can mend themselves."""

import os
import traceback

from mrdojo.job.errors import InputError as UserError

__all__ = ["UserError", "how_to_install", "located"]


def how_to_install(extra: str) -> str:
    """By path, because the kit's name on a package index would be someone else's."""
    return f'In the kit\'s folder, run: pip install ".[{extra}]"'


def located(error: BaseException) -> str:
    """An error in a challenge's own code, after the file and line where it happened."""
    cause = error.__cause__ or error
    libraries = os.path.dirname(__file__), os.path.dirname(os.__file__), "<"
    place = ""
    for frame in traceback.extract_tb(cause.__traceback__):
        if not frame.filename.startswith(libraries) and "site-packages" not in frame.filename:
            place = f"{frame.filename}, line {frame.lineno}: "
    return f"{place}{type(cause).__name__}: {cause}"
