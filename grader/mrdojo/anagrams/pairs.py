"""Pairs of phrases, how they rank, and what a query asks of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import msgspec

from mrdojo.errors import UserError
from mrdojo.job import words
from mrdojo.outputs.records import quoted

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]  # The most that SQLite holds.
Group = list[tuple[str, Count]]

QUOTES = '"“”„«»'


class Pair(NamedTuple):
    """Two phrases of one group. The rarer is the later by falling count, then code point."""

    shares_word: int
    rarer_count: int
    rarer: str
    commoner_count: int
    commoner: str

    def rank(self) -> tuple[int, int, str, int, str]:
        """Smaller is better. `RANK_ORDER` says the same in SQL."""
        return self.shares_word, -self.rarer_count, self.rarer, -self.commoner_count, self.commoner


RANK_ORDER = "shares_word, rarer_count DESC, rarer, commoner_count DESC, commoner"


@dataclass(frozen=True)
class Side:
    """The words that one phrase of a pair must have; if `exact`, those alone and in order."""

    words: tuple[str, ...] = ()
    exact: bool = False

    @classmethod
    def parse(cls, text: str, exact: bool = False) -> Self:
        """A side as typed: quotes around it ask for the whole phrase."""
        text = text.strip()
        wanted = tuple(words(text))
        if not wanted:
            if text.strip(QUOTES + " "):
                raise UserError(f"{quoted(text)} has no words to search for")
            return cls()
        in_quotes = text[0] in QUOTES and text[-1] in QUOTES and set(QUOTES).isdisjoint(text[1:-1])
        return cls(wanted, exact or in_quotes)

    def fits(self, phrase_words: Sequence[str]) -> bool:
        if self.exact:
            return self.words == tuple(phrase_words)
        return all(map(phrase_words.__contains__, self.words))


class Query(NamedTuple):
    left: Side
    right: Side

    @classmethod
    def parse(cls, left: str = "", right: str = "", exact: bool = False) -> Self:
        return cls(Side.parse(left, exact), Side.parse(right, exact))

    @property
    def needs_shared_word(self) -> bool:
        """Whether both sides ask for some word, so that every answer shares it."""
        return not set(self.left.words).isdisjoint(self.right.words)
