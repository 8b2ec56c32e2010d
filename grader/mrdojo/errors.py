"""The one exception for errors that users can mend themselves."""

from mrdojo.job.errors import InputError as UserError

__all__ = ["UserError", "how_to_install"]


def how_to_install(extra: str) -> str:
    """By path, because the kit's name on a package index would be someone else's."""
    return f'In the kit\'s folder, run: pip install ".[{extra}]"'
