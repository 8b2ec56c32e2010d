"""The exception for input that cannot be used."""


class InputError(ValueError):
    """Input that cannot be used. The message is for the user, and needs no traceback."""
