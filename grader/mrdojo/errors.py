"""The one exception for errors that users can mend themselves."""

import os
import traceback
from collections.abc import Callable

from mrdojo.job.errors import InputError as UserError

__all__ = ["UserError", "described", "how_to_install", "located"]


def how_to_install(extra: str) -> str:
    """By path, because the kit's name on a package index would be someone else's."""
    return f'In the kit\'s folder, run: pip install ".[{extra}]"'


def described(function: Callable[..., object]) -> str:
    """A function of a challenge's own, after the file and line where it begins."""
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name}()" if code else ""


def located(error: BaseException, called: Callable[..., object] | None = None) -> str:
    """An error in a challenge's own code, after the file and line where it happened.

    If the call itself was at fault, that place is the function that was `called`.
    """
    cause = error.__cause__ or error
    libraries = os.path.dirname(__file__), os.path.dirname(os.__file__), "<"
    place = f"{described(called)}: " if called else ""
    for frame in traceback.extract_tb(cause.__traceback__):
        if not frame.filename.startswith(libraries) and "site-packages" not in frame.filename:
            place = f"{frame.filename}, line {frame.lineno}: "
    if isinstance(cause, UserError):
        return f"{place}{cause}"
    return f"{place}{type(cause).__name__}: {cause}"
