"""Building an index: stream the groups in, then let SQLite sort their pairs on disk."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from operator import itemgetter
from pathlib import Path

import msgspec

from mrdojo.anagrams.pairs import RANK_ORDER, Group
from mrdojo.anagrams.store import SCHEMA, Totals, format_version, require_fts5
from mrdojo.errors import UserError
from mrdojo.job import words
from mrdojo.outputs.records import located_records
from mrdojo.saving import replacing

# A group of n phrases has n(n-1)/2 pairs. Past this size it is stored whole and paired when
# searched, so that the index grows only in step with its input.
MOST_PHRASES_PAIRED = 32
ROWS_PER_INSERT = 128
PAIR_COLUMNS = 7

# The draft is thrown away on any failure, so it needs no journal.
_PREPARE = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA temp_store = FILE;
    PRAGMA cache_size = -16000;
    PRAGMA threads = 2;
    BEGIN;
    {SCHEMA}
    CREATE TEMP TABLE unranked_pairs AS SELECT * FROM pairs;
    CREATE TEMP TABLE unranked_groups AS SELECT * FROM large_groups;
    INSERT INTO pair_words (pair_words, rank) VALUES ('hashsize', 16000000);
    COMMIT;
"""


def _terms(column: str) -> str:
    """SQL for a phrase's words and their length, by which a whole phrase is found quickly."""
    text = f"coalesce(nullif({column}_words, ''), {column})"
    return f"{text} || ' _' || length({text})"


_RANK_AND_INDEX = [
    f"INSERT INTO pairs SELECT * FROM unranked_pairs ORDER BY {RANK_ORDER}",
    f"""INSERT INTO pair_words (rowid, rarer, commoner)
        SELECT rowid, {_terms("rarer")}, {_terms("commoner")} FROM pairs""",
    "INSERT INTO large_groups SELECT * FROM unranked_groups ORDER BY second_count DESC",
    "INSERT INTO large_group_words (rowid, words) SELECT rowid, words FROM large_groups",
]


def build_index(output: Path, index: Path) -> Totals:
    """Index a job's output. The index appears whole or not at all."""
    if index.exists() and format_version(index) is None:
        raise UserError(
            f"{index}: exists and is not an anagram index, so it was left alone. "
            "Name another file with --index."
        )
    require_fts5()
    try:
        with replacing(index) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(_PREPARE)
            totals = _load(database, _read_groups(output))
            if not totals.pairs:
                raise UserError(f"{output}: has no group of two or more phrases to index")
            for statement in _RANK_AND_INDEX:
                database.execute(statement)
            database.execute("INSERT INTO totals VALUES (?, ?, ?)", totals)
            database.commit()
    except sqlite3.OperationalError as error:
        raise UserError(
            f"{index}: cannot be written: {error}. "
            "Indexing needs room there and in the temporary folder (TMPDIR)."
        ) from None
    return totals


def _read_groups(output: Path) -> Iterator[Group]:
    """Each group, by falling count and then phrase, whatever order the job gave it."""
    by_count = itemgetter(1)
    for file, line, _, value in located_records(output):
        try:
            group = msgspec.convert(value, Group)
            counts = dict(group)
            "".join(counts).encode()  # JSON can spell half a character; SQLite cannot store one.
            if len(counts) < len(group):
                raise ValueError("a phrase is listed twice")
        except ValueError as cause:
            raise UserError(
                f"{file}, line {line}: not a group of anagrams ({cause}). "
                'The value must look like [["listen", 12], ["silent", 9]].'
            ) from None
        group.sort()
        group.sort(key=by_count, reverse=True)
        yield group


def _load(database: sqlite3.Connection, groups: Iterable[Group]) -> Totals:
    group_total = phrase_total = pair_total = 0
    cells: list[int | str] = []
    for group in groups:
        size = len(group)
        group_total += 1
        phrase_total += size
        pair_total += size * (size - 1) // 2
        if size > MOST_PHRASES_PAIRED:
            _insert_large_group(database, group)
        else:
            _add_pairs(cells, group)
            _insert_pairs(database, cells, ROWS_PER_INSERT)
    _insert_pairs(database, cells, 1)
    return Totals(group_total, phrase_total, pair_total)


def _add_pairs(cells: list[int | str], group: Group) -> None:
    """Add a row of `pairs` for every two phrases, laid end to end."""
    commoner: list[tuple[str, int, str, set[str]]] = []
    for phrase, count in group:
        its_words = words(phrase)
        spaced = " ".join(its_words)
        if spaced == phrase:
            spaced = ""  # The usual case, and not worth storing twice.
        for other, other_count, other_spaced, other_words in commoner:
            shares_word = 0 if other_words.isdisjoint(its_words) else 1
            cells += shares_word, count, phrase, other_count, other, spaced, other_spaced
        commoner.append((phrase, count, spaced, set(its_words)))


def _insert_pairs(database: sqlite3.Connection, cells: list[int | str], rows: int) -> None:
    """Move cells to the database, `rows` to a statement: far quicker than `executemany`."""
    batch = rows * PAIR_COLUMNS
    while len(cells) >= batch:
        values = ",".join(["(?,?,?,?,?,?,?)"] * rows)
        database.execute(f"INSERT INTO unranked_pairs VALUES {values}", cells[:batch])
        del cells[:batch]


def _insert_large_group(database: sqlite3.Connection, group: Group) -> None:
    vocabulary = sorted({word for phrase, _ in group for word in words(phrase)})
    _, second_count = group[1]
    database.execute(
        "INSERT INTO unranked_groups VALUES (?, ?, ?)",
        (second_count, msgspec.json.encode(group), " ".join(vocabulary)),
    )
