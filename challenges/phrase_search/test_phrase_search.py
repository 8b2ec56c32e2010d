"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.job import words


class TestPhraseSearch(Checks):
    def test_matching(self, job):
        """phrases match whole words within a line, overlapping or nested"""
        phrases = ["a b", "a b c", "b", "b c", "a a", "c a", "a b a b c a a a"]
        job.check(Case.of("x a b c", "a a a, a", "", "ab b-c", "a b a b c a a a", phrases=phrases))
        job.check(Case.of("a", *["filler " * 5] * 3, "the end a", phrases=["a", "a b", "end"]))
        long = " ".join(f"w{n}" for n in range(70))
        job.check(Case.of(f"so {long}", phrases=[long, f"{long} more"]))

    def test_untidy_list(self, job):
        """the list may have a BOM, CRLF, capitals, punctuation, blank lines and repeats"""
        phrases = ["\ufeffwe the\r", "\r", "WE,  THE\r", "...\r", "self-rule\rIt’s café\r"]
        job.check(Case.of("We the self rule", "it's CAFÉ", phrases=phrases))
        job.check(Case.of("we the people", phrases=[]))
        job.check(Case.of(*prose.LOOKALIKES, phrases=list(prose.LOOKALIKES)))

    def large_inputs(self):
        listed = prose.many_words()[:12_000]
        return [
            Case.of(*prose.long_text(), phrases=["the", "the the"]),
            Case.of(" ".join([*listed[::500], listed[-1]]), phrases=listed),
        ]

    @pytest.mark.scalable
    def test_list_is_read_once(self, job):
        """the list is not read again for each line"""
        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 10)
            case = Case.of(*prose.plain_lines(rng, vocabulary, 400, 2), phrases=vocabulary[:3])
            job.check_reads(case, "phrases", 10)

    @pytest.mark.scalable
    def test_no_cross_product(self, job):
        """work does not grow as phrases times documents"""
        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 12_000)
            lines = prose.plain_lines(rng, vocabulary, 6000, 6)
            phrases = [" ".join(rng.sample(vocabulary, 2 + n % 2)) for n in range(3000)]
            phrases[::15] = [" ".join(line.split()[2:4]) for line in lines[:200]]
            short, long = Case.of(*lines, phrases=phrases[:30]), Case.of(*lines, phrases=phrases)
            job.check_growth(short, long, 4, "cross-product")

    def evenly_spread(self, rng):
        vocabulary = prose.vocabulary(rng, 500)
        return Case.of(*prose.plain_lines(rng, vocabulary, 200, 8), phrases=vocabulary)


def diagnose(job, case, expected, actual):
    lines = [(docno, " ".join(words(line))) for docno, line in case.documents()]
    phrases = {" ".join(words(line)) for line in case.side_lines("phrases")} - {""}

    def search(count):
        hits = {p: [[d, n] for d, line in lines if (n := count(line, p))] for p in phrases}
        return {phrase: postings for phrase, postings in hits.items() if postings}

    def whole_words(line, phrase):
        return f" {line.replace(' ', '  ')} ".count(f" {phrase.replace(' ', '  ')} ")

    def overlapping(line, phrase):
        return sum(line.startswith(phrase, start) for start in range(len(line)))

    if actual in (search(whole_words), search(lambda line, p: f" {line} ".count(f" {p} "))):
        return "overlaps-missed"
    if actual in (search(str.count), search(overlapping)):
        return "substring-match"
    return None
