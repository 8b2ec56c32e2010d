"""Commands that messages print, written so that they can be pasted into the user's shell."""

import os
import re
import shlex

_PLAIN_IN_POWERSHELL = re.compile(r"[\w./\\:=+-]+")
# PowerShell takes the curly single quotes for quotes too.
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def uses_powershell() -> bool:
    """Windows users are taken to have PowerShell, unless they are in Git Bash."""
    return os.name == "nt" and "MSYSTEM" not in os.environ


def command(*words: object) -> str:
    """One command, with each word quoted if it needs to be."""
    texts = [str(word) for word in words]
    if not uses_powershell():
        return shlex.join(texts)
    line = " ".join(map(_quoted_for_powershell, texts))
    # Without &, PowerShell would only print the quoted name of a program.
    return f"& {line}" if line.startswith("'") else line


def in_turn(*commands: str) -> str:
    """Several commands on one line. The PowerShell that comes with Windows has no &&."""
    return ("; " if uses_powershell() else " && ").join(commands)


def _quoted_for_powershell(word: str) -> str:
    if _PLAIN_IN_POWERSHELL.fullmatch(word):
        return word
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
