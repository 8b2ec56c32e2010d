"""The autograder. `Checks` adds the tests that every challenge has."""

from collections import Counter

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, dataset, lines_of
from mrdojo.checks.comparing import same
from mrdojo.checks.inherited import Checks
from mrdojo.job import words


class TestNextWord(Checks):
    # The questions need all 63,650 pairs of the real data, which would make every check slow.
    test_questions = None

    @pytest.mark.position(2)
    def test_real_data(self, job):
        """the last 600 lines of the real data"""
        job.check(Case.of(*lines_of(dataset("inaugural"))[-600:]))

    def test_pairs(self, job):
        """pairs are neighbours within a line, and each occurrence counts"""
        job.check(Case.of("No, no. NO no way", "way out", "", "out", "way out", "way in"))
        job.check(Case.of(*prose.LOOKALIKES))
        job.check(Case.of("alone", "..."))

    def test_totals(self, job):
        """a total counts the pairs that begin with a word, and not the word at a line's end"""
        job.check(Case.of("go on", "go on", "go home", "let go", "go"))

    def test_any_word_may_follow(self, job):
        """any word may be a follower, wherever it sorts"""
        job.check(Case.of("a 0 a 00 a 9 a a a zzz a été a total a null a none a all"))
        job.check(Case.of("a b", "a's b", "a0 b", "a c", "ab c", "a bc", "a's c"))

    @pytest.mark.scalable
    def test_followers_are_let_go(self, job):
        """no reducer holds all of a word's followers"""
        job.check_memory_growth(
            more_followers,
            "holds-the-followers",
            answer_may_be_held=False,
            reducers_only=True,
            share_of_the_answer=0.5,
        )

    def large_inputs(self):
        # "the" has 11,000 followers, a pair occurs 1,000 times, and the first pairs come again.
        followed = [f"the {word}{' ' * 90}" for word in prose.many_words()[:11_000]]
        # A pair occurs over 100,000 times, which shows in the share of the other follower.
        lines = [*prose.longest_lines(), *prose.repeats("no", 100_200), "no more"]
        return [Case.of(*followed, "the " * 1001, *followed[:200]), Case.of(*lines)]

    def evenly_spread(self, rng):
        return Case.of(*prose.new_words(rng, 9000, length=3))

    def more_lines(self, rng, count):
        # Three pairs in all, so that even a job that adds up in small batches sends little.
        fields = map(str.split, prose.few_words(rng, count))
        return Case.of(*(f"{first} {second} {signs}" for first, second, _, signs in fields))


def more_followers(rng, count):
    """Followers so long that their text is most of what it costs to hold them.

    So a reducer that holds them all needs about the size of the answer, even in one string, and one
    that holds a bucket needs far less. A buffer of 1,000 is full when `count` is 16,000.
    """
    lines = prose.new_words(rng, count // 16 * 40, length=40)
    return Case.of(*(f"the {line.replace(' ', '')}" for line in lines))


def diagnose(job, case, expected, actual):
    pairs = job.model.count_pairs(case)
    occurrences = Counter(word for _, line in case.documents() for word in words(line))
    of_the_word = {pair: count / occurrences[pair[0]] for pair, count in pairs.items()}
    of_all_pairs = {pair: count / pairs.total() for pair, count in pairs.items()}
    if same(of_the_word, actual) or same(of_all_pairs, actual):
        return "wrong-total"
    return None
