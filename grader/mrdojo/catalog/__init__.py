"""Finds and validates challenges and data sets."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent

# The folder with challenges/, solutions/ and datasets/: inside a wheel, or the top of a clone.
CONTENT = PACKAGE / "content" if (PACKAGE / "content").is_dir() else PACKAGE.parent.parent
