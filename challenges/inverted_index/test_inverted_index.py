"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks


class TestInvertedIndex(Checks):
    def test_tf_and_df(self, job):
        """tf counts within a line, and df counts lines"""
        job.check(Case.of("No, no, NO!", "it's no", "It’s no", "it's no"))
        job.check(Case.of(*prose.LOOKALIKES))

    def test_docnos(self, job):
        """docnos are byte offsets, in numeric order"""
        job.check(Case.of("a", "", "é b a", "a " + "long " * 20, "a", "...", "b"))
        job.check(Case.of())

    @pytest.mark.scalable
    def test_one_record_for_each_posting(self, job):
        """a line's repeats of a term are counted before the shuffle"""
        for rng in job.seeds():
            case = Case.of(*prose.plain_lines(rng, prose.vocabulary(rng, 3), 8, 3000))
            job.check_shuffle(case, 400 * 3 * 8, "no-local-aggregation")

    @pytest.mark.scalable
    def test_postings_travel_light(self, job):
        """a posting does not carry the rest of its line"""
        for rng in job.seeds():
            case = Case.of(" ".join(prose.vocabulary(rng, 600)))
            job.check_shuffle(case, 400 * 600, "heavy-records")


def diagnose(job, case, expected, actual):
    df_as_total = {term: [sum(tf for _, tf in ps), ps] for term, (_, ps) in expected.items()}
    tf_as_one = {term: [df, [[d, 1] for d, _ in ps]] for term, (df, ps) in expected.items()}
    if actual in (df_as_total, tf_as_one):
        return "tf-for-df"
    for first in (0, 1):
        number = {docno: n for n, (docno, _) in enumerate(case.documents(), first)}
        if actual == {
            t: [df, [[number[d], tf] for d, tf in ps]] for t, (df, ps) in expected.items()
        }:
            return "line-number-for-docno"
    return None
