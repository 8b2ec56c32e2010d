"""The autograder. `Checks` adds the tests that every challenge has."""

from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.engine.schedule import Schedule
from mrdojo.job import words

# Between them, these show each usual way of multiplying or dividing by T to be a little off.
AWKWARD_THRESHOLDS = 0.8, 0.56, 0.9


class TestSimilarLines(Checks):
    def test_sets_of_words(self, job):
        """a line is the set of its words, and a line with none is left out"""
        job.check(Case.of("No, no, NO war", "", "war? no", "...", "", "peace"))
        partners = [" ".join([*words(line), "too"]) for line in prose.LOOKALIKES]
        job.check_once(Case.of(*prose.LOOKALIKES, *partners, threshold=0.3))

    def test_each_pair_once(self, job):
        """each pair appears once, with the smaller docno first"""
        job.check(Case.of("a", "a", "b c d e f", "a", "b c d e f", "a", "f e d c b"))
        job.check_once(Case.of("a b", "b a", "a b c", "a", threshold=1))

    def test_equally_rare_words(self, job):
        """lines meet in whatever order they have their words"""
        lines = prose.new_words(Random(0), 24, length=4)
        job.check(Case.of(*lines, *(" ".join(reversed(line.split())) for line in lines)))

    def test_threshold(self, job):
        """a pair exactly at the threshold is kept, and one just below it is not"""
        job.check_once(Case.of(*pairs_of_lines([(39, 5, 5), (4, 0, 1), (3, 1, 0)])))
        job.check_once(Case.of(*pairs_of_lines([(1, 9, 0), (1, 4, 5), (1, 5, 5)]), threshold=0.1))
        job.check_once(Case.of(*pairs_of_lines([(1, 99, 0), (1, 50, 50)]), threshold=0.01))
        # In floats, 100 times 0.58 is a little under 58.
        job.check_once(Case.of(*pairs_of_lines([(29, 21, 0), (4, 2, 1)]), threshold=0.58))
        for threshold in AWKWARD_THRESHOLDS:
            job.check_once(Case.of(*pairs_of_lines(exactly_at(threshold)), threshold=threshold))

    @pytest.mark.robust
    def test_one_order_for_all(self, job):
        """every task puts the words in the same order"""
        # The word "a" is the commoner in the first split, and "b" in the second.
        job.check(Case.of("a b", "a x", "b y", "a b"), Schedule(splits=2))

    @pytest.mark.scalable
    @pytest.mark.position(2)
    def test_shuffle_growth(self, job):
        """the shuffle grows only with the answer"""
        job.check_shuffle_growth(self.more_lines, "too-many-pairs")

    @pytest.mark.scalable
    @pytest.mark.position(5)
    def test_time_with_more_lines(self, job):
        """lines that share only common words are not compared"""
        lines = job.generated(twins_with_common_words, "common words", public=True)
        job.check_time_growth(Case.of(*lines[:128]), Case.of(*lines), "too-many-pairs")

    def evenly_spread(self, rng):
        """Each line has a twin, and shares no word with any other."""
        lines = prose.new_words(rng, 4000, length=4)
        return Case.of(*(line for line in lines for _ in range(2)))

    def more_lines(self, rng, count):
        """Groups of eight equal lines, so that the answer grows just as fast as the input."""
        lines = prose.new_words(rng, count // 16 * 3, length=3)
        return Case.of(*(f"the {line}" for line in lines for _ in range(8)))

    def large_inputs(self):
        """Twins over a megabyte apart, the most equal lines, and the longest lines and words."""
        lines = pairs_of_lines([(300, 30, 30), *[(4, 0, 1)] * 600])
        first, second = lines[::2], lines[1::2]
        long_words = prose.long_words()
        longest = [*pairs_of_lines([(1195, 5, 5)]), *long_words, long_words[-1]]
        return [
            Case.of(*first, *["amen"] * 260, *[" " * 100] * 10_000, *second),
            Case.of(*longest, threshold=0.99),
        ]


def pairs_of_lines(sizes):
    """Two lines for each (words in both, words in the first only, words in the second only).

    A line's own words come first in it, and are its rarest, so they fill most of its prefix.
    """
    unused = iter(prose.vocabulary(Random(0), sum(map(sum, sizes))))
    lines = []
    for in_both, *in_one in sizes:
        shared = list(islice(unused, in_both))
        for count in in_one:
            lines.append(" ".join([*islice(unused, count), *shared]))
    return lines


def exactly_at(threshold):
    """The sizes of pairs with just this similarity, and up to 50 words."""
    shared, total = Fraction(str(threshold)).as_integer_ratio()
    sizes = []
    for times in range(1, 50 // total + 1):
        both, rest = times * shared, times * (total - shared)
        sizes += [(both, rest, 0), (both, 0, rest), (both, rest // 2, rest - rest // 2)]
    return sizes


def twins_with_common_words(rng):
    """2,048 lines, each with the same six common words and six rare ones. Twins share five."""
    vocabulary = prose.vocabulary(rng, 7 * 1024)
    # Some common word comes early in any order that goes by spelling or by length.
    common = ["a", "the", "of", "people", "zeal", "responsibilities"]
    lines = []
    for first in range(0, len(vocabulary), 7):
        rare = vocabulary[first : first + 7]
        lines += [" ".join(rng.sample(common + some, 12)) for some in (rare[:6], rare[1:])]
    return lines


def diagnose(job, case, expected, actual):
    if not all(pair in expected and actual[pair] == expected[pair] for pair in actual):
        return None
    lower = case.with_options(threshold=case.options.get("threshold", 0.8) - 1e-6)
    if len(actual) < len(expected) and job.judged(lower).passed:
        return "exactly-at-the-threshold"
    plain = Case.of(*(" ".join(words(line)) for _, line in case.documents()), **case.options)
    if len(actual) < len(expected) and not job.judged(plain).passed:
        return "pairs-missed"
    return None
