"""The index file: its tables, and how to tell it from any other file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from mrdojo.errors import UserError

APPLICATION_ID = b"mrAF"
FORMAT_VERSION = 1
REBUILD = "`mrdojo anagrams index OUTPUT`"

# FTS5 is given text that `words` has already cut and folded. Its ascii tokenizer leaves every
# other script as it is, where the default one would drop accents and split at marks.
_WORD_INDEX = """content='', columnsize=0, tokenize="ascii tokenchars '''_'" """

# A pair's rowid is its rank. FTS5 yields rowids in order, so a search stops after one page
# however common its words are.
SCHEMA = f"""
    PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE totals (groups, phrases, pairs);
    CREATE TABLE pairs (
        shares_word, rarer_count, rarer, commoner_count, commoner, rarer_words, commoner_words
    );
    CREATE VIRTUAL TABLE pair_words USING fts5(rarer, commoner, detail=column, {_WORD_INDEX});
    CREATE TABLE large_groups (second_count, phrases, words);
    CREATE VIRTUAL TABLE large_group_words USING fts5(words, detail=none, {_WORD_INDEX});
"""


class Totals(NamedTuple):
    groups: int
    phrases: int
    pairs: int

    def __str__(self) -> str:
        counts = zip(self, self._fields, strict=True)
        return ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for n, name in counts)


def format_version(path: Path) -> int | None:
    """An index's format, or None for any other file. Damage past the header does not hide it."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = file.read(72)
    if header.startswith(b"SQLite format 3\0") and header[68:] == APPLICATION_ID:
        return int.from_bytes(header[60:64])
    return None


@contextmanager
def open_index(path: Path) -> Iterator[sqlite3.Connection]:
    """A read-only connection, whose failures are reported as the user can mend them."""
    if not path.exists():
        raise UserError(f"{path}: no such index. Build one with {REBUILD}.")
    version = format_version(path)
    if version is None:
        raise UserError(f"{path}: not an anagram index. Build one with {REBUILD}.")
    if version != FORMAT_VERSION:
        maker = "a newer" if version > FORMAT_VERSION else "an older"
        raise UserError(
            f"{path}: made by {maker} mrdojo (format {version}; this one reads {FORMAT_VERSION}). "
            f"Build it again with {REBUILD}."
        )
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        require_fts5()
        raise UserError(
            f"{path}: the index is damaged ({error}). Build it again with {REBUILD}."
        ) from None


def read_totals(database: sqlite3.Connection) -> Totals:
    return msgspec.convert(database.execute("SELECT * FROM totals").fetchone(), Totals)


def require_fts5() -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.OperationalError:
            raise UserError("the finder needs a Python whose SQLite was built with FTS5") from None
