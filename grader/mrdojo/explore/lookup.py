"""What an output says about a term or phrase, worked out from the shape of its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

from mrdojo.catalog.datasets import Speech, speech_at
from mrdojo.errors import UserError
from mrdojo.explore.corpus import Corpus
from mrdojo.explore.outputs import read_records
from mrdojo.explore.shapes import COUNT, GROUP, HISTOGRAM, INDEX_ENTRY, WEIGHTS
from mrdojo.job import tokens, words

# Histograms and postings are both pairs of numbers, but tfs start small and stay small.
LIKELY_LOWEST_TF, LIKELY_HIGHEST_TF = 3, 500
# How many records, from the start of an output, show what kind it is and which text it came from.
SAMPLED_RECORDS = 50
MAX_NEAR_KEYS = 5000


@dataclass(frozen=True)
class Missing:
    term: str
    suggestions: list[str]


@dataclass(frozen=True)
class Count:
    term: str
    count: int
    rank: int
    keys: int


@dataclass(frozen=True)
class Histogram:
    term: str
    lines_by_tf: list[tuple[int, int]]


@dataclass(frozen=True)
class Group:
    term: str
    phrases: list[tuple[str, int]]


@dataclass(frozen=True)
class Hit:
    """One posting. `amount` is an int for occurrences and a float for a weight."""

    docno: int
    amount: float
    line: str | None = None
    speech: Speech | None = None
    doubt: str = ""


@dataclass(frozen=True)
class Postings:
    term: str
    hits: list[Hit]
    doubt: str = ""


@dataclass(frozen=True)
class Other:
    """A value of no known shape."""

    term: str
    value: Any


Answer = Missing | Count | Histogram | Group | Postings | Other
Record = tuple[str, Any]


def look_up(output: Path, terms: Sequence[str], text: Sequence[str] = ()) -> list[Answer]:
    """The answers for these terms, or for the one phrase that they make, if the output has it.

    `text` names the job's inputs, and defaults to the inaugural addresses.
    """
    corpus = Corpus(text)
    phrase = " ".join(terms)
    survey = Survey([phrase, *terms], read_records(output))
    if not survey.keys:
        raise UserError(f"{output}: holds no records")
    meant_as_phrase = survey.has_phrases and not any(map(survey.records_for, terms))
    if survey.records_for(phrase) or meant_as_phrase:
        terms = [phrase]
    found = {term: survey.records_for(term) for term in terms}
    wanted = [*survey.sample, *(record for records in found.values() for record in records)]
    docnos = {docno for _, value in wanted for docno, _ in postings_in(value)}
    reader = _Reader(survey, corpus, corpus.lines_at(docnos))
    answers: list[Answer] = []
    for term, records in found.items():
        answers += [reader.answer(term, *record) for record in records] or [survey.missing(term)]
    return answers


def spellings(term: str) -> list[str]:
    """The keys that a term may have in an output, most literal first."""
    return [term, " ".join(tokens(term)), " ".join(words(term))]


def letters_of(term: str) -> str:
    return "".join(sorted("".join(normalize("NFC", term.lower()).split())))


def postings_in(value: Any) -> list[Any]:
    """The [docno, amount] pairs of a value, if it can be read as postings."""
    if INDEX_ENTRY.fits(value):
        return list(value[1])
    return list(value) if WEIGHTS.fits(value) else []


def occurrences(term: str, line: str) -> int:
    """How often a line has a term's words in a row. Overlaps count."""
    sought, found = words(term), words(line)
    return sum(found[start : start + len(sought)] == sought for start in range(len(found)))


class Survey:
    """One pass over an output, which keeps only what is needed to answer a few terms."""

    def __init__(self, terms: Sequence[str], records: Iterable[tuple[Any, Any]]) -> None:
        self.keys = 0
        self.has_phrases = False
        self.sample: list[Record] = []
        self.keys_by_count: Counter[int] = Counter()
        self._values: dict[str, list[Any]] = defaultdict(list)
        self._near_keys: list[str] = []
        sought = {key for term in terms for key in [*spellings(term), letters_of(term)]}
        beginnings = {term.lower()[:2] for term in terms}
        for key, value in records:
            self.keys += 1
            key = " ".join(map(str, key)) if isinstance(key, list) else str(key)
            self.has_phrases = self.has_phrases or " " in key
            if key in sought:
                self._values[key].append(value)
            if type(value) is int:
                self.keys_by_count[value] += 1
            if self.keys <= SAMPLED_RECORDS:
                self.sample.append((key, value))
            if key[:2] in beginnings and len(self._near_keys) < MAX_NEAR_KEYS:
                self._near_keys.append(key)
        self.has_groups = any(GROUP.fits(value) for _, value in self.sample)

    def records_for(self, term: str) -> list[Record]:
        """A term's records: one, unless the job wrote its key twice."""
        keys = [letters_of(term)] if self.has_groups else spellings(term)
        key = next((key for key in keys if key in self._values), term)
        return [(key, value) for value in self._values.get(key, [])]

    def missing(self, term: str) -> Missing:
        keys = [] if self.has_groups else self._near_keys
        return Missing(term, get_close_matches(term.lower(), keys, cutoff=0.8))

    def rank_of(self, count: int) -> int:
        return 1 + sum(keys for other, keys in self.keys_by_count.items() if other > count)

    def looks_like_histograms(self) -> bool:
        if self.has_phrases or not all(HISTOGRAM.fits(value) for _, value in self.sample):
            return False
        tfs = [tf for _, value in self.sample for tf, _ in value]
        return bool(min(tfs) <= LIKELY_LOWEST_TF and max(tfs) <= LIKELY_HIGHEST_TF)


class _Reader:
    """Turns records into answers, given the lines of the text at their docnos."""

    def __init__(self, survey: Survey, corpus: Corpus, lines: dict[int, str]) -> None:
        self.survey, self.corpus, self.lines = survey, corpus, lines
        # A majority, so that a job with a few wrong postings still has its lines shown.
        samples = [(key, pair) for key, value in survey.sample for pair in postings_in(value)[:5]]
        fitting = sum(occurrences(key, lines.get(docno, "")) > 0 for key, (docno, _) in samples)
        self.text_fits = 2 * fitting > len(samples)

    def answer(self, term: str, key: str, value: Any) -> Answer:
        if COUNT.fits(value):
            return Count(key, value, self.survey.rank_of(value), self.survey.keys)
        if GROUP.fits(value):
            return Group(term, [(phrase, count) for phrase, count in value])
        if self._is_histogram(key, value):
            return Histogram(key, [(tf, lines) for tf, lines in value])
        pairs = postings_in(value)
        if not pairs:
            return Other(key, value)
        if not self.text_fits:
            doubt = f"The docnos do not fit {self.corpus.name}. Name the job's input with --text."
            return Postings(key, [Hit(docno, amount) for docno, amount in pairs], doubt)
        hits = [self._hit(key, docno, amount) for docno, amount in pairs]
        if INDEX_ENTRY.fits(value) and value[0] != len(hits):
            return Postings(key, hits, f"The df is {value[0]}, but there are {len(hits)} postings.")
        return Postings(key, hits)

    def _is_histogram(self, key: str, value: Any) -> bool:
        if self.text_fits or not HISTOGRAM.fits(value):
            return False
        if self.survey.looks_like_histograms():
            return True
        tfs = (words(line).count(key) for _, line in self.corpus.documents())
        return Counter(filter(None, tfs)) == dict(value)

    def _hit(self, key: str, docno: int, amount: float) -> Hit:
        line = self.lines.get(docno)
        if line is None:
            return Hit(docno, amount, doubt="no line of the text starts here")
        actual = occurrences(key, line)
        wrong = not actual or (isinstance(amount, int) and amount != actual)
        speech = speech_at(docno) if actual and self.corpus.is_inaugural else None
        return Hit(docno, amount, line, speech, f"the line has {actual}" if wrong else "")
