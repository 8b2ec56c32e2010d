"""What an output says about a term or phrase.

This module finds the records. What they mean is told by the lookup.py of the first challenge
that recognises the output; docs/writing-challenges.md says what that file holds.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from mrdojo.catalog.challenges import Challenge
from mrdojo.errors import UserError
from mrdojo.job import tokens, words
from mrdojo.outputs.answers import EXCERPT_CHARACTERS, Answer
from mrdojo.outputs.corpus import Corpus
from mrdojo.outputs.records import read_plain_records, read_records

# How many records, from the start of an output, show what kind it is and which text it came from.
SAMPLED_RECORDS = 50
MAX_NEAR_KEYS = 5000

Record = tuple[str, Any]


class Output:
    """What one pass over a job's output has kept: just enough to answer for a few keys."""

    def __init__(self, records: Iterable[tuple[Any, Any]], sought: set[str], text: Corpus) -> None:
        self.text = text
        self.size = 0
        self.has_phrases = False
        self.sample: list[Record] = []
        self.keys_by_count: Counter[int] = Counter()  # how many keys have each whole number
        self.values: dict[str, list[Any]] = defaultdict(list)  # of the keys that are sought
        self.near_keys: list[str] = []  # those that begin like a key that is sought
        beginnings = {key[:2] for key in sought}
        for key, value in records:
            self.size += 1
            key = " ".join(map(str, key)) if isinstance(key, list) else str(key)
            if " " in key:
                self.has_phrases = True
            if key in sought:
                self.values[key].append(value)
            if type(value) is int:
                self.keys_by_count[value] += 1
            if self.size <= SAMPLED_RECORDS:
                self.sample.append((key, value))
            if key[:2] in beginnings and len(self.near_keys) < MAX_NEAR_KEYS:
                self.near_keys.append(key)

    @cached_property
    def lines(self) -> dict[int, str]:
        """The text's lines by docno, for each number in the kept values that is a line's docno."""
        kept = [value for _, value in self.sample] + list(self.values.values())
        return self.text.lines_at(set(_whole_numbers_in(kept)))


def look_up(
    path: Path, terms: Sequence[str], challenges: Sequence[Challenge], text: Sequence[str] = ()
) -> list[Answer]:
    """The answers for these terms, or for the one phrase that they make, if the output has it.

    `text` names the job's inputs, if they were not the default text.
    """
    readers = _readers_of(challenges)
    phrase = " ".join(terms)
    sought = set()
    for term in (phrase, *terms):
        for candidate in (None, *readers):
            sought.update(_keys_for(term, candidate))
    try:
        output = Output(read_records(path), sought, Corpus(text))
    except UserError:
        plain = [each for each in challenges if each.manifest.output.format == "text"]
        if not plain:
            raise
        output, readers = Output(read_plain_records(path), sought, Corpus(text)), _readers_of(plain)
    if not output.size:
        raise UserError(f"{path}: holds no records")
    reader = next((reader for reader in readers if _recognises(reader, output)), None)

    def key_of(term: str) -> str | None:
        return next((key for key in _keys_for(term, reader) if key in output.values), None)

    no_term_is_there = all(key_of(term) is None for term in terms)
    if key_of(phrase) is not None or (output.has_phrases and no_term_is_there):
        terms = [phrase]
    answers = []
    for term in terms:
        key = key_of(term)
        if key is None:
            answers.append(_missing(term, reader, output))
        else:
            name = key if key in spellings(term) else term
            # A key has one value, unless the job wrote it twice.
            answers += [_answer(name, value, reader, output) for value in output.values[key]]
    return answers


def spellings(term: str) -> list[str]:
    """The keys that a term may have in an output, most literal first."""
    return [term, " ".join(tokens(term)), " ".join(words(term))]


def _readers_of(challenges: Sequence[Challenge]) -> list[ModuleType]:
    """Their lookup.py modules. A course's own come first, so that no built-in one hides them."""
    in_turn = sorted(challenges, key=lambda challenge: challenge.is_built_in)
    return [c.module("lookup") for c in in_turn if (c.folder / "lookup.py").is_file()]


def _recognises(reader: ModuleType, output: Output) -> bool:
    if not any(reader.SHAPE.fits(value) for _, value in output.sample):
        return False
    return not hasattr(reader, "recognises") or bool(reader.recognises(output))


def _keys_for(term: str, reader: ModuleType | None) -> list[str]:
    if reader and hasattr(reader, "key_for"):
        return [reader.key_for(term)]
    return spellings(term)


def _answer(term: str, value: Any, reader: ModuleType | None, output: Output) -> Answer:
    if reader and reader.SHAPE.fits(value):
        answer: Answer = reader.answer(term, value, output)
        return answer
    shown = json.dumps(value, ensure_ascii=False)
    if len(shown) > EXCERPT_CHARACTERS:
        shown = shown[:EXCERPT_CHARACTERS] + "…"
    return Answer(term, shown)


def _missing(term: str, reader: ModuleType | None, output: Output) -> Answer:
    summary = "not in this output"
    near = get_close_matches(term.lower(), output.near_keys, cutoff=0.8)
    # Where a key is computed from the term, a key that looks like it is no help.
    if near and not hasattr(reader, "key_for"):
        summary += f". Did you mean {' or '.join(near)}?"
    return Answer(term, summary, found=False)


def _whole_numbers_in(values: list[Any]) -> Iterator[int]:
    """Those in a list, however deep in lists they lie."""
    unvisited = list(values)
    while unvisited:
        value = unvisited.pop()
        if isinstance(value, list):
            unvisited += value
        elif type(value) is int:
            yield value
