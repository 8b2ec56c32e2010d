"""Puts a search into words, and suggests wider ones when it finds nothing."""

from typing import NamedTuple

from mrdojo.anagrams.pairs import Query, Side

ONLY_THE_INDEX = (
    "The finder does not make up anagrams. It finds only phrases that are in the index, "
    "each of which has an anagram there too."
)
MAX_SINGLE_WORDS = 5


class Suggestion(NamedTuple):
    label: str
    left: str
    right: str = ""


def described(query: Query) -> str:
    """A short name for a search, such as `rich = america`."""
    return " = ".join(_typed(side) for side in query if side.words) or "All pairs"


def wider_searches(query: Query) -> list[Suggestion]:
    """Searches that ask for less than this one. A single word has none."""
    sides = [side for side in query if side.words]
    suggestions = []
    if any(side.exact for side in sides):
        left, right = (" ".join(side.words) for side in query)
        suggestions.append(Suggestion("Without the quotes", left, right))
    if len(sides) == 2:
        parts = [_typed(side) for side in sides]
    elif sides and len(set(sides[0].words)) > 1:
        parts = list(sides[0].words[:MAX_SINGLE_WORDS])
    else:
        parts = []
    return suggestions + [Suggestion(f"Only {part}", part) for part in dict.fromkeys(parts)]


def _typed(side: Side) -> str:
    text = " ".join(side.words)
    return f'"{text}"' if side.exact else text
