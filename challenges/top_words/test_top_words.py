"""The autograder. `Checks` adds the tests that every challenge has."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.engine.schedule import Schedule


class TestTopWords(Checks):
    def test_counts(self, job):
        """every occurrence counts, and counts are ranked as numbers"""
        job.check(Case.of("nine " * 9, "Ten, " * 10, "two two", "", "hundred " * 100, top=3))
        job.check(Case.of(*prose.LOOKALIKES))

    def test_ties(self, job):
        """words with equal counts are in order of code point"""
        job.check(Case.of("zoo été and 9 an 10 an'a"))
        job.check(Case.of("\U00010428 \ufb01"))  # JSON writes the first with a lower number.

    def test_ties_for_the_last_place(self, job):
        """that order also decides which tied words are left out"""
        job.check(Case.of("cat ant dog bee dog", top=2))
        job.check(Case.of("été zoo", top=1))
        job.check(Case.of("and an ant", top=1))
        # More words are tied than a job is likely to keep to be on the safe side.
        job.check(Case.of(" ".join(f"é{n} z{n}" for n in range(150)), top=2))

    def test_k(self, job):
        """K is 20 unless given, and may be more than there are words"""
        thirty_words = " ".join(prose.many_words()[:30])
        job.check(Case.of(thirty_words))
        job.check(Case.of(thirty_words, top=25))
        job.check(Case.of("war and peace", top=1000))
        job.check(Case.of("", "..."))

    @pytest.mark.robust
    def test_common_only_overall(self, job):
        """a word may be the commonest without being so in any split"""
        for rivals in (1, 1200):
            lines = []
            for letter in "abc":
                line = " ".join(f"{letter}{n}" for n in range(rivals))
                lines += [line, line, "winner"]
            job.check(Case.of(*lines, top=1), Schedule(splits=3))

    @pytest.mark.scalable
    @pytest.mark.position(1)
    def test_skew(self, job):
        """the vocabulary does not go to one reducer"""
        # With K = 1, the best of even a thousand buckets are a small part of the vocabulary.
        lines = prose.new_words(job.public_random("vocabulary"), 8000)
        job.check_spread(Case.of(*lines[: len(lines) // 16], top=1), Case.of(*lines, top=1))

    def large_inputs(self):
        # Never a large K with many words: a job may sort its K best each time that a word arrives.
        many_places = Case.of(" ".join(prose.many_words()[:1200]), top=1100)
        # Two counts have six digits, and the third comes after them both as text.
        counts = {"and": 100_001, "of": 100_002, "war": 11_000}
        common = [line for word, count in counts.items() for line in prose.repeats(word, count)]
        return [
            Case.of(*prose.long_text()),
            many_places,
            Case.of(*common),
            Case.of(*prose.longest_lines()),
        ]

    def more_lines(self, rng, count):
        return Case.of(*prose.few_words(rng, count))


def diagnose(job, case, expected, actual):
    counts = job.model.count_words(case)
    are_true_counts = all(counts[word] == count for word, count in actual.items())
    if are_true_counts and list(actual.values()) == list(expected.values()):
        return "wrong-tie" if actual.keys() == expected.keys() else "wrong-side-of-a-tie"
    return None
