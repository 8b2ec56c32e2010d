"""The anagram finder: a search index over groups of `[phrase, count]`, and a page for it."""

from mrdojo.anagrams.build import build_index
from mrdojo.anagrams.pairs import Query, Side
from mrdojo.anagrams.results import PAGE_SIZE, Match, Results, search
from mrdojo.anagrams.store import Totals

__all__ = ["PAGE_SIZE", "Match", "Query", "Results", "Side", "Totals", "build_index", "search"]
