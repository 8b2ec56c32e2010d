"""The autograder. `Checks` adds the tests that every challenge has."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, text_of
from mrdojo.checks.inherited import Checks
from mrdojo.engine.schedule import EACH_LINE, Schedule

# Lines of 10 bytes. "tie" has three gaps of 30, and "end" has its greatest gap last.
TIED = ["tie, end.", "tie, end.", *["." * 9, "." * 9, "tie......"] * 3, "end"]


class TestLongestSilence(Checks):
    # A secondary sort shuffles every docno. The two tests of the shuffle below take its place.
    test_shuffle_growth = None

    def test_words_on_one_line(self, job):
        """a word needs two lines, however often one line repeats it"""
        job.check(Case.of("No, no, NO! Yes", "", "yes yes", "once"))
        job.check(Case.of("same", "same"))
        job.check(Case.of(*prose.LOOKALIKES, *prose.LOOKALIKES))
        job.check(Case.of())

    def test_gaps(self, job):
        """gaps lie between successive docnos, taken as numbers"""
        job.check(Case.of("a b", "é a", "a", "." * 90, "b", "a b", "b c", "c", "." * 900, "d"))

    def test_ties(self, job):
        """the earliest of equal gaps is the one that counts"""
        job.check(Case.of(*TIED))
        job.check(Case.of("." * 7, "a", "a", "a"))  # As text, docno 8 comes after 10.

    @pytest.mark.robust
    def test_gaps_across_splits(self, job):
        """a gap may begin in one split or file and end in another"""
        for splits in (2, 3, 4, EACH_LINE):
            job.check(Case.of(*TIED), Schedule(splits=splits, order="reversed"))
        job.check(Case({"1.txt": text_of(TIED[:4]), "2.txt": text_of(TIED[4:])}))

    @pytest.mark.scalable
    def test_one_record_for_each_line(self, job):
        """a line's repeats of a word are dropped before the shuffle"""
        job.check_shuffle_growth(repeats_within_lines, "no-local-aggregation")

    @pytest.mark.scalable
    def test_docnos_travel_light(self, job):
        """a docno does not carry the rest of its line"""
        job.check_shuffle_growth(lines_of_many_words, "heavy-records")

    def large_inputs(self):
        lines = prose.longest_lines() * 2
        return [Case.of(*prose.long_text()), Case.of(*lines)]

    @pytest.mark.scalable
    @pytest.mark.position(3)
    def test_memory_growth(self, job):
        """a task's memory grows only with the answer"""
        # A summary of each 64 kB of text comes to a quarter of a byte for each line.
        job.check_memory_growth(self.more_lines, bytes_for_each_line=0.7)

    def evenly_spread(self, rng):
        return Case.of(*each_twice(prose.new_words(rng, 8000, length=5)))

    def more_lines(self, rng, count):
        # Long enough that a job which sorts a megabyte of the text at a time is seen to level off.
        return Case.of(*(line.ljust(32) for line in prose.few_words(rng, count)))


def each_twice(lines):
    return [line for line in lines for _ in range(2)]


def repeats_within_lines(rng, count):
    return Case.of(*each_twice(prose.long_lines(rng, "again", count)))


def lines_of_many_words(rng, count):
    return Case.of(*each_twice(prose.new_words(rng, 2 * count, length=500)))


def diagnose(job, case, expected, actual):
    docnos = job.model.docnos_by_word(case)
    if {word: gap for word, gap in actual.items() if len(docnos.get(word, ())) != 1} == expected:
        return "word-on-one-line"
    if actual == {word: max(job.model.gaps(docnos[word])) for word in expected}:
        return "later-gap-wins"
    as_text = {word: job.model.gaps(sorted(docnos[word], key=str)) for word in expected}
    wrong = [word for word in expected if actual.get(word) != expected[word]]
    # In that order a gap may be negative, and a job may then find none.
    if wrong and all(actual.get(word) in found_among(as_text[word]) for word in wrong):
        return "sorted-as-text"
    return None


def found_among(gaps):
    """What a job may make of these gaps: the greatest, or nothing if none is positive."""
    greatest = max(gaps, key=lambda gap: gap[0])
    return [greatest] if greatest[0] > 0 else [greatest, None]
