"""The one tokenizer."""

import re
from unicodedata import category, normalize


class _Spacer(dict[int, str]):
    """A `str.translate` table that leaves nothing but spaces between tokens.

    It fills as it goes: `re` has no class for marks, and listing Unicode would slow every task.
    """

    def __init__(self, keep_punctuation: bool) -> None:
        super().__init__({ord("'"): "'", ord("’"): "'"})
        self.keep_punctuation = keep_punctuation

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = category(character)
        if kind[0] in "LM" or kind == "Nd":
            self[code] = character
        elif kind[0] == "P" and self.keep_punctuation:
            self[code] = f" {character} "
        else:
            self[code] = " "
        return self[code]


_WORD_SPACER = _Spacer(keep_punctuation=False)
_TOKEN_SPACER = _Spacer(keep_punctuation=True)
_ASCII_SPACER = bytes(range(128)).decode().lower().translate(_WORD_SPACER).encode().ljust(256)
_WORD = re.compile(r"[^ ']+(?:'[^ ']+)*")
_TOKEN = re.compile(_WORD.pattern + "|'")


def words(text: str) -> list[str]:
    """The words of a text, in lower case and NFC.

    A word is a run of letters, combining marks and decimal digits, with single apostrophes
    allowed inside.

    >>> words("Starcross’d lovers, twenty-one cafés!")
    ["starcross'd", 'lovers', 'twenty', 'one', 'cafés']
    """
    if text.isascii():
        spaced = text.encode().translate(_ASCII_SPACER).decode()
    else:
        spaced = normalize("NFC", text.lower()).translate(_WORD_SPACER)
    return _WORD.findall(spaced) if "'" in spaced else spaced.split()


def tokens(text: str) -> list[str]:
    """The words of a text, and each punctuation mark outside a word.

    >>> tokens("Don't stop; go on.")
    ["don't", 'stop', ';', 'go', 'on', '.']
    """
    spaced = normalize("NFC", text.lower()).translate(_TOKEN_SPACER)
    return _TOKEN.findall(spaced) if "'" in spaced else spaced.split()
