"""Invented text for input generators. Its words are new for each seed, so none can be memorised."""

from functools import cache
from random import Random

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# Each of these trips some way of tokenising by hand.
_AWKWARD_ENDINGS = ("'s", "é", "7", "ния", "हिन्दी")
_GAPS = (*[" "] * 8, ", ", ". ", "; ", "-", " — ", "! ", "  ", "_", "\t", ' "', ") ")

# Each line shows up one near miss of `words`.
LOOKALIKES = (
    "Straße STRASSE",  # casefold
    "\ufb01ne fine",  # NFKC
    "J\u030c \u01f0",  # NFC before lower case
    "x² x ½ ٣",  # isalnum, \w and [0-9]
    "'tis rock''n' roll",
    "#one\ftwo\u2028three\x85four\xa0five",  # comments, and str.splitlines
)


def vocabulary(rng: Random, size: int, awkward: bool = False) -> list[str]:
    """Distinct invented words. If `awkward`, a third have an apostrophe, digit or other script."""
    found: dict[str, None] = {}
    while len(found) < size:
        word = "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4)))
        if awkward and len(found) % 3 == 2:
            word += rng.choice(_AWKWARD_ENDINGS)
        found[word] = None
    return list(found)


def as_written(rng: Random, words: list[str]) -> str:
    """A line with exactly these words, in mixed case and with punctuation between them."""
    spellings = (str, str, str, str.capitalize, str.upper, lambda word: word.replace("'", "’"))
    written = [rng.choice(spellings)(word) + rng.choice(_GAPS) for word in words]
    return "".join(written).rstrip(" ")


def lines(rng: Random, words: list[str], count: int) -> list[str]:
    """Lines that favour the first words. From five lines up, some are blank and some repeated."""
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    text = [
        as_written(rng, rng.choices(words, weights, k=rng.choice((1, 2, 3, 5, 6, 8, 12))))
        for _ in range(count)
    ]
    for _ in range(count // 10 + (count >= 5)):
        blank, copy, original = rng.sample(range(count), 3)
        text[blank], text[copy] = rng.choice(("", "", " ", "...")), text[original]
    return text


def plain_lines(rng: Random, words: list[str], count: int, length: int) -> list[str]:
    """Lines of evenly chosen words and single spaces, for measuring a job."""
    return [" ".join(rng.choices(words, k=length)) for _ in range(count)]


@cache
def many_words() -> list[str]:
    """More than a small cache holds, and more than 64 kB of them."""
    return vocabulary(Random(0), 33_000)


@cache
def long_text() -> list[str]:
    """Lines that outgrow a job's own limits, at little cost.

    The word "the" is in 11,000 of them, and 1,000 times in one. They hold each of `many_words`, and
    the first lines come again at the end, where docnos have seven digits.
    """
    rare = many_words()
    text = [f"the {' '.join(rare[start : start + 3])}" for start in range(0, len(rare), 3)]
    return [*text, "the " * 1000, *[" " * 7500] * 100, *text[:200]]
