"""The autograder. `Checks` adds the tests that every challenge has."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks


class TestStopwordJoin(Checks):
    def test_untidy_list(self, job):
        """the list may have a BOM, CRLF, capitals, blank lines, repeats and long lines"""
        stopwords = ["\ufeffthe\r", "\r", "OF\r", "the\r", " it’s, a well-known\r", "Café\rend"]
        text = ["The rain of a cafe\u0301", "it's known to rain well, in the end"]
        job.check(Case.of(*text, stopwords=stopwords))
        job.check(Case.of(*prose.LOOKALIKES, "rain", stopwords=list(prose.LOOKALIKES)))

    def test_whole_words(self, job):
        """only whole words are stopped, and the list may be empty"""
        job.check(Case.of("the theme is he", "", "then the he", stopwords=["the", "island"]))
        job.check(Case.of("the end", "the", stopwords=[]))
        job.check(Case.of("the", stopwords=["the"]))
        job.check(Case.of(*prose.LOOKALIKES, stopwords=["strasse", "fine", "x"]))

    def large_inputs(self):
        listed = prose.many_words()[:12_000]
        lines = [*prose.longest_lines(), *prose.repeats("the", 100_001)]
        stopwords = [*prose.long_words()[::2], " ".join(listed[:1100])]
        return [
            Case.of(*lines, stopwords=stopwords),
            Case.of(*prose.long_text(), stopwords=["the"]),
            Case.of(" ".join(["the", *listed[::500], listed[-1]]), stopwords=listed),
        ]

    @pytest.mark.scalable
    def test_list_is_read_once(self, job):
        """the list is not read again for each line"""
        job.check_reads(Case.of(*["no, no"] * 100, stopwords=["yes"]), "stopwords", 10)

    @pytest.mark.scalable
    def test_stop_words_are_dropped(self, job):
        """stop words are dropped before the shuffle"""

        def more_stop_words(rng, count):
            lines = prose.new_words(rng, count)
            return Case.of("the end", *lines, stopwords=lines)

        job.check_shuffle_growth(more_stop_words, "late-filter")

    def more_lines(self, rng, count):
        return Case.of(*prose.few_words(rng, count), stopwords=["the"])

    def longer_list(self, rng, entries):
        stopwords = prose.vocabulary(rng, 3000)
        lines = prose.plain_lines(rng, stopwords[:5] + prose.vocabulary(rng, 25), 2000, 6)
        return Case.of(*lines, stopwords=stopwords[:entries])

    def evenly_spread(self, rng):
        return super().evenly_spread(rng).with_options(stopwords=["the"])
