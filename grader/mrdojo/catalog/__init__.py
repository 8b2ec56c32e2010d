"""Finds and validates challenges and data sets."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

# The folder with challenges/, solutions/ and datasets/: inside a wheel, or the top of a clone.
CONTENT = _PACKAGE / "content" if (_PACKAGE / "content").is_dir() else _PACKAGE.parent.parent
