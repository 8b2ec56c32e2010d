"""The autograder. `Checks` adds the tests that every challenge has."""

import re

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, text_of
from mrdojo.checks.inherited import Checks


class TestReduceSideJoin(Checks):
    def test_untidy_lists(self, job):
        """a list may be untidy, and may come before or after the text"""
        stop, text = "\ufeffthe\r\n\r\nOF, it’s\r\nthe\r\nunused", "The rain of\nit's the rain\n"
        job.check(Case({"a.stop": stop, "b.txt": text}))
        job.check(Case({"a.txt": text, "b.stop": stop}))
        lookalikes = text_of(prose.LOOKALIKES)
        for stop in lookalikes, "strasse fine x\n":
            job.check(Case({"a.txt": lookalikes + "rain\n", "b.stop": stop}))

    def test_which_files_are_lists(self, job):
        """there may be several lists or none, and only the ending .stop makes one"""
        job.check(Case({"a.stop": "a\nb\n", "bus.stop.txt": "a b c stop\n", "b.stop": "b\n"}))
        job.check(Case({"nonstop": "a stop a\n", "more.txt": "a\n", "empty.stop": ""}))
        job.check(Case.of("no list"))

    def large_inputs(self):
        text, listed = prose.long_text(), prose.many_words()[:12_000]
        lines = [*prose.longest_lines(), *prose.repeats("the", 100_001)]
        # Eleven lists: a long line, a word that is listed 1,100 times, and short ones.
        entries = [" ".join(listed[:1100]), "\n".join([listed[1100]] * 1100)]
        entries += [*prose.long_words()[::2], *listed[1101:1108]]
        lists = {f"{number}.stop": text_of([entry]) for number, entry in enumerate(entries)}
        return [
            Case({"text.txt": text_of(text), "list.stop": text_of(listed)}),
            Case({"text.txt": text_of(lines), **lists}),
            # However often a stop word occurs, its one entry in a list outweighs that.
            Case({"text.txt": text_of(["rain", *prose.repeats("of", 120_000)]), "a.stop": "of"}),
        ]

    @pytest.mark.scalable
    def test_list_is_spread(self, job):
        """no reducer is sent the whole list"""

        def most_of_the_list(case, shuffle):
            listed = set(case.files["list.stop"].split())
            sent = (set(re.findall("[A-Z]{4,}", text.upper())) for text in shuffle.reducer_inputs())
            return max((len(listed & found) for found in sent), default=0)

        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 2100)
            text = text_of(prose.plain_lines(rng, vocabulary[:200], 8, 50))
            case = Case({"text.txt": text, "list.stop": text_of(vocabulary[100:]).upper()})
            unit = "stop words sent to one reducer"
            job.check_figure(
                case, most_of_the_list, 1500, unit, "whole-list-in-one-task", reducers=4
            )

    def more_lines(self, rng, count):
        lines = prose.few_words(rng, count)
        return Case({"text.txt": text_of(lines), "list.stop": text_of(lines[0].split()[:1])})

    def evenly_spread(self, rng):
        lines = prose.new_words(rng, 16_000)
        return Case({"text.txt": text_of(lines[:3000]), "list.stop": text_of(lines[2500:])})
