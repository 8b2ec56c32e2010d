"""The autograder. `Checks` adds the tests that every challenge has."""

from collections import Counter
from itertools import islice, permutations
from unicodedata import normalize

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.job import ngram_row


def totals(*rows):
    return Case.of(*(f"{ngram}\t{count}" for ngram, count in rows))


class TestAnagramGroups(Checks):
    def test_ties_and_reorderings(self, job):
        """reorderings, ties and lone phrases follow the rules"""
        job.check(totals(("b a", 5), ("a b", 5), ("ba", 5), ("ab", 5), ("c d", 1), ("d c", 2)))
        job.check(totals(("on no", 3), ("noon", 10), ("no on", 2), ("No On", 2), ("no no", 9)))
        job.check(totals(("ab ab ba", 2), ("ab ba ba", 1), ("ba ab ab", 1), ("x", 4), ("X", 4)))
        job.check(totals(("tea", 0), ("eat", 10), ("ate", 9), ("no", 0), ("on", 0)))

    def test_letters_and_layouts(self, job):
        """letters of any script are kept, in rows of any layout"""
        job.check(totals(("ÉTA", 1), ("te\u0301a", 2), ("téa", 2), ("a_b", 1), ("b_a", 1)))
        job.check(totals(("कान", 3), ("नाक", 4), ("a1", 1), ("1a", 1), ("it's", 1), ("'tis", 1)))
        job.check(totals(("Maße", 1), ("masse", 2), ("aßem", 3), ("\ufb01n", 1), ("nif", 2)))
        job.check(
            totals(("J\u030ca", 1), ("a\u01f0", 2), ("x²", 1), ("²x", 1), ("a-b", 1), ("ab", 1))
        )
        rows = ["tea\t1900\t1\t7\t7", "", "eat\t1900,2,1\t1901,3,1", " ", "tea\t1950\t2\t1"]
        job.check(Case.of(*rows))

    def large_inputs(self):
        """The largest group, with counts of up to 15 digits, and the longest phrases."""
        spellings = ["".join(letters) for letters in islice(permutations("abcdefg"), 1100)]
        group = [(word, 10 ** (n % 16) - 1) for n, word in enumerate(spellings)]
        # These differ only in their last letters, and only the first two are anagrams.
        long = [("ab" * 149 + end, 1) for end in ("yz", "zy", "zz")]
        five_words = [("a b c d ef", 3), ("b a c d ef", 2), ("a b c d fe", 1)]
        return [totals(*group), totals(*long, *five_words)]

    @pytest.mark.scalable
    def test_other_rows_are_dropped(self, job):
        """rows with other characters than letters are dropped before the shuffle"""

        def other_rows(rng, count):
            words = prose.vocabulary(rng, count)
            others = [word + rng.choice(("_NOUN", " 7", "'s")) for word in words]
            return totals(*((ngram, 5) for ngram in ["stop", "post", *others]))

        job.check_shuffle_growth(other_rows, "late-filter")

    @pytest.mark.scalable
    def test_other_rows_are_let_go(self, job):
        """a task keeps nothing for each row that it drops"""

        def one_other_ngram(rng, count):
            return totals(("stop", 1), ("post", 1), *(("it's", number) for number in range(count)))

        job.check_memory_growth(one_other_ngram)

    def more_lines(self, rng, count):
        """Two phrases, with a row for year after year."""
        rows = []
        for _ in range(count):
            phrase, year = rng.choice(("stop", "post")), rng.randint(1000, 2099)
            rows.append(f"{phrase}\t{year}\t{rng.randint(100, 9999)}\t9")
        return Case.of(*rows)

    def evenly_spread(self, rng):
        words = prose.vocabulary(rng, 5000)
        return totals(*((spelling, 5) for word in words for spelling in (word, word[::-1])))


def diagnose(job, case, expected, actual):
    if {letters: group for letters, group in actual.items() if len(group) > 1} == expected:
        return "lone-phrase"
    if {letters: group for letters, group in expected.items() if letters.isalpha()} == actual:
        return "marks-are-letters"
    for group in actual.values():
        if len({tuple(sorted(phrase.split())) for phrase, _ in group}) < len(dict(group)):
            return "reorderings-kept"
    totals = Counter()
    for ngram, matches in (ngram_row(line) for _, line in case.documents() if line.strip()):
        totals[normalize("NFC", ngram.lower())] += matches
    are_true_counts = all(totals[phrase] == n for group in actual.values() for phrase, n in group)
    if are_true_counts and without_ties(actual) == without_ties(expected):
        return "wrong-tie"
    return None


def without_ties(groups):
    """All that a tie cannot change: each group's counts in order, and the words of each count."""
    return {
        letters: ([n for _, n in group], sorted((n, sorted(phrase.split())) for phrase, n in group))
        for letters, group in groups.items()
    }
