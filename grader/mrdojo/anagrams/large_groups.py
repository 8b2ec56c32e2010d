"""Pairing the phrases of a group that has too many pairs to store, best pair first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mrdojo.anagrams.pairs import Group, Pair, Query
from mrdojo.job import words


def ranked_pairs(group: Group, query: Query) -> Iterator[Pair]:
    """The matching pairs of a group that is ordered by falling count, then phrase.

    Sets of phrases are bits of an integer, so one step weighs a phrase against all the others.
    """
    phrase_words = [words(phrase) for phrase, _ in group]
    lefts, rights = (
        {place for place, its_words in enumerate(phrase_words) if side.fits(its_words)}
        for side in query
    )
    if not (lefts and rights):
        return
    left_bits, right_bits = _as_bits(lefts), _as_bits(rights)
    candidates = sorted(lefts | rights)
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place in candidates:
        for word in phrase_words[place]:
            places[word].append(place)

    @lru_cache(maxsize=1024)
    def phrases_with(word: str) -> int:
        return _as_bits(places[word])

    for shares_word in (1,) if query.needs_shared_word else (0, 1):
        for place in candidates:
            partners = (right_bits if place in lefts else 0) | (left_bits if place in rights else 0)
            partners &= (1 << place) - 1
            disjoint = partners
            # The commonest word may rule out every partner, which spares looking up the rest.
            for word in sorted(phrase_words[place], key=lambda word: -len(places[word])):
                if disjoint:
                    disjoint &= ~phrases_with(word)
            rarer, rarer_count = group[place]
            for partner in _as_places(partners ^ disjoint if shares_word else disjoint):
                commoner, commoner_count = group[partner]
                yield Pair(shares_word, rarer_count, rarer, commoner_count, commoner)


def _as_bits(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def _as_places(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
