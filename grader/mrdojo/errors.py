"""The one exception for errors that users can mend themselves."""

from mrdojo.job.files import InputError as UserError

__all__ = ["UserError"]
