"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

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
        return [
            Case.of(*prose.long_text(), stopwords=["the"]),
            Case.of(" ".join(["the", *listed[::500], listed[-1]]), stopwords=listed),
        ]

    @pytest.mark.scalable
    def test_list_is_read_once(self, job):
        """the list is not read again for each line"""
        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 10)
            case = Case.of(*prose.plain_lines(rng, vocabulary, 400, 2), stopwords=vocabulary[:5])
            job.check_reads(case, "stopwords", 10)

    @pytest.mark.scalable
    def test_stop_words_are_dropped(self, job):
        """stop words are dropped before the shuffle"""
        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 3005)
            others, stopwords = vocabulary[:5], vocabulary[5:]
            lines = [" ".join(others + rng.sample(stopwords, 1500)) for _ in range(4)]
            case = Case.of(*lines, stopwords=stopwords)
            job.check_shuffle(case, 400 * len(others) * job.SPLITS, "late-filter")

    @pytest.mark.scalable
    def test_local_aggregation(self, job):
        """counts are added up before the shuffle"""
        for rng in job.seeds():
            unused, *others = prose.vocabulary(rng, 6)
            case = Case.of(*prose.plain_lines(rng, others, 2000, 8), stopwords=[unused])
            job.check_shuffle(case, 400 * len(others) * job.SPLITS, "no-local-aggregation")

    def evenly_spread(self, rng):
        return super().evenly_spread(rng).with_options(stopwords=["the"])
