"""Searching an index, a page at a time."""

import heapq
import math
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import msgspec

from mrdojo.anagrams.large_groups import ranked_pairs
from mrdojo.anagrams.pairs import Group, Pair, Query, Side
from mrdojo.anagrams.store import open_index
from mrdojo.errors import UserError
from mrdojo.job import words

PAGE_SIZE = 50
LAST_PAGE = 1000  # A page costs as much as all the pages before it.


@dataclass(frozen=True)
class Match:
    """A pair, turned to face the way the query asked."""

    rank: int
    left: str
    left_count: int
    right: str
    right_count: int
    shares_word: bool


@dataclass(frozen=True)
class Results:
    page: int
    more: bool
    pairs: list[Match]


def search(index: Path, query: Query, page: int = 1) -> Results:
    """One page of the pairs that have the left words in one phrase and the right in the other."""
    if not 1 <= page <= LAST_PAGE:
        raise UserError(f"pages run from 1 to {LAST_PAGE}; add a word to narrow the search")
    with open_index(index) as database:
        return _page_of(_best_pairs(database, query, page * PAGE_SIZE + 1), query, page)


def search_nearest(index: Path, query: Query, page: int) -> Results:
    """Like `search`, but a page that does not exist gives the nearest one that does."""
    page = min(max(page, 1), LAST_PAGE)
    with open_index(index) as database:
        best = _best_pairs(database, query, page * PAGE_SIZE + 1)
    pages_found = max(1, math.ceil(len(best) / PAGE_SIZE))
    return _page_of(best, query, min(page, pages_found))


def _page_of(best: list[Pair], query: Query, page: int) -> Results:
    start, end = (page - 1) * PAGE_SIZE, page * PAGE_SIZE
    matches = [_facing(pair, query, rank) for rank, pair in enumerate(best[start:end], start + 1)]
    return Results(page, len(best) > end, matches)


def _best_pairs(database: sqlite3.Connection, query: Query, limit: int) -> list[Pair]:
    best = list(islice(_stored_pairs(database, query), limit))
    for second_count, phrases in _large_groups(database, query):
        # Once the list is full of the best kind of pair, rarer phrases cannot get onto it.
        full = len(best) == limit and best[-1].shares_word == query.needs_shared_word
        least_count = best[-1].rarer_count if full else 0
        if second_count < least_count:
            break  # Groups come by falling second count.
        group = msgspec.json.decode(phrases, type=Group)
        pairs = ranked_pairs([entry for entry in group if entry[1] >= least_count], query)
        best = list(islice(heapq.merge(best, pairs, key=Pair.rank), limit))
    return best


def _stored_pairs(database: sqlite3.Connection, query: Query) -> Iterator[Pair]:
    """The matching pairs of the small groups, best first."""
    left, right = query
    either_way = {
        " AND ".join(_terms("rarer", one) + _terms("commoner", other))
        for one, other in [(left, right), (right, left)]
    }
    columns = ", ".join(f"pairs.{name}" for name in Pair._fields)
    for row in _rows(database, columns, "pairs", "pair_words", " OR ".join(sorted(either_way))):
        pair = msgspec.convert(row, Pair)
        # FTS5 does not know the order of a phrase's words.
        if _fits(query, pair.commoner, pair.rarer) or _fits(query, pair.rarer, pair.commoner):
            yield pair


def _large_groups(database: sqlite3.Connection, query: Query) -> Iterator[tuple[int, bytes]]:
    """(second count, phrases as JSON) for the large groups that have every word somewhere."""
    match = " AND ".join(f'"{word}"' for word in query.left.words + query.right.words)
    for row in _rows(database, "second_count, phrases", "large_groups", "large_group_words", match):
        yield msgspec.convert(row, tuple[int, bytes])


def _terms(column: str, side: Side) -> list[str]:
    """FTS5 terms for one side. A word never holds a double quote, so it cannot become syntax."""
    length = [f"_{len(' '.join(side.words))}"] if side.exact else []
    return [f'{column}:"{term}"' for term in [*side.words, *length]]


def _rows(
    database: sqlite3.Connection, columns: str, table: str, word_index: str, match: str
) -> sqlite3.Cursor:
    """The rows that an FTS5 expression selects, or all if it is empty, in their stored order."""
    if not match:
        return database.execute(f"SELECT {columns} FROM {table} ORDER BY rowid")
    return database.execute(
        f"""SELECT {columns} FROM {word_index} JOIN {table} ON {table}.rowid = {word_index}.rowid
            WHERE {word_index} MATCH ? ORDER BY {word_index}.rowid""",
        [match],
    )


def _fits(query: Query, left: str, right: str) -> bool:
    return query.left.fits(words(left)) and query.right.fits(words(right))


def _facing(pair: Pair, query: Query, rank: int) -> Match:
    """The commoner phrase goes on the left, unless the query needs it on the right."""
    left, right = (pair.commoner, pair.commoner_count), (pair.rarer, pair.rarer_count)
    if not _fits(query, pair.commoner, pair.rarer):
        left, right = right, left
    return Match(rank, *left, *right, bool(pair.shares_word))
