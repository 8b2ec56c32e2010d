"""The anagram finder: a search index over groups of `[phrase, count]`, and a page for it."""

from mrdojo.explore.anagrams.indexing import build_index
from mrdojo.explore.anagrams.pairs import Query, Side
from mrdojo.explore.anagrams.searching import PAGE_SIZE, Match, Results, search
from mrdojo.explore.anagrams.store import Totals

__all__ = ["PAGE_SIZE", "Match", "Query", "Results", "Side", "Totals", "build_index", "search"]
