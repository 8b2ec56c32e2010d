"""The autograder. `Checks` adds the tests that every challenge has."""

from collections import defaultdict
from functools import partial
from math import floor, trunc
from statistics import fmean

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, text_of
from mrdojo.checks.comparing import same
from mrdojo.checks.inherited import Checks
from mrdojo.engine.schedule import Schedule

HEADER = "date,airline,origin,destination,delay"


class TestFlightDelays(Checks):
    def test_which_flights_count(self, job):
        """flights that were early or on time count, and those with NA do not"""
        job.check(table(*flights("Envoy", 7, "NA", 0, -3, 7), *flights("Mesa", "NA", "NA")))
        job.check(table(*flights("Delta", 5, -5), *flights("Mesa", 0)))
        job.check(table(*flights("Mesa", "NA")))

    def test_means(self, job):
        """a mean may be negative or large, and is not rounded"""
        job.check(table(*flights("Envoy", -1, -1, -86), *flights("Mesa", 1272, 9, 10, 2880)))
        longest = 999_999_999
        job.check(table(*flights("Envoy", *[longest] * 5), *flights("Mesa", *[-longest] * 5, 2)))

    def test_quotes(self, job):
        """any field may be quoted"""
        job.check(table('2013-01-01,Envoy,"Newark, NJ","Portland, OR",12'))
        job.check(table(*flights('"Fly ""Us"", Ltd"', 3), *flights('"A,B,C"', 4)))
        all_quoted = '"2013-01-01","Envoy","JFK","BOS","-8"'
        job.check(table(all_quoted, *flights("Envoy", 2, '"NA"')))

    def test_names(self, job):
        """a name may be any text, and is kept as it is"""
        names = ["NA", "Jet", "JET", "9E", "007", "Aeroméxico", "O'Hare Air", "A\\B  Air"]
        job.check(table(*(flight(name, delay) for delay, name in enumerate(names))))
        names = ["#1", "null", "a\tb", "a\u2028b", "a\fb", "e\u0301", "é", "✈\U0001f600", "a;b|c"]
        job.check(table(*(flight(name, delay) for delay, name in enumerate(names))))
        job.check(
            table(*flights('"""Heroes"""', 1), *flights("Heroes", 2), *flights("'Heroes'", 3))
        )
        job.check(table("2013-01-01,No delay airline,Hakodate,NA,5", "2013-01-01,Mesa,NA,SNA,6"))

    def test_headers(self, job):
        """each file has a header, and may have nothing else"""
        files = {
            "january.csv": text_of([HEADER, *flights("Envoy", 1, 2)]),
            "february.csv": text_of([HEADER]),
            "march.csv": text_of([HEADER, *flights("Mesa", 4)]),
        }
        job.check(Case(files))
        job.check(table())

    @pytest.mark.robust
    def test_unequal_parts(self, job):
        """the mean is right when tasks see unequal numbers of an airline's flights"""
        # However these are cut in three, some task has only NA for Envoy, and two have numbers.
        rows = flights("Envoy", 1, 2, 4, 8, 16, *["NA"] * 15, 500)
        job.check(table(*rows), Schedule(splits=3))

    def large_inputs(self):
        names = prose.many_words()[:12_000]
        rare = [flight(f"{name} Airways", len(name)) for name in names]
        common = flights("Envoy Airways", *range(-50, 11_000))
        long = [flight(name, delay) for delay, name in enumerate(prose.long_words())]
        months = {f"{n}.csv": text_of([HEADER, flight("Envoy", n)]) for n in range(1, 13)}
        return [table(*rare, *common, *rare[:200]), table(*long), Case(months)]

    def evenly_spread(self, rng):
        return table(*(flight(name, rng.randrange(99)) for name in prose.vocabulary(rng, 10_000)))

    def more_lines(self, rng, count):
        rows = []
        for number in range(count):
            airline, delay = rng.choice(["Delta", "Envoy"]), rng.randrange(1000, 1010)
            rows.append(f"2013-01-01,{airline},JFK,Airport {number},{delay}")
        return table(*rows)


def table(*rows):
    return Case.of(HEADER, *rows)


def flight(airline, delay):
    return f"2013-01-01,{airline},JFK,BOS,{delay}"


def flights(airline, *delays):
    return [flight(airline, delay) for delay in delays]


def diagnose(job, case, expected, actual):
    if any(airline.startswith('"') for airline in actual.keys() - expected.keys()):
        return "quotes-not-read"
    for rounded in (floor, trunc, *(partial(round, ndigits=places) for places in range(9))):
        means = {airline: [n, float(rounded(mean))] for airline, (n, mean) in expected.items()}
        if same(means, actual):
            return "mean-rounded"

    # With one more late flight for each airline, a reducer that drops an airline for its sum
    # no longer looks like a mapper that drops flights.
    airlines = sorted({row["airline"].replace('"', '""') for row in case.rows()})
    late = text_of([HEADER, *(flight(f'"{airline}"', 100_003) for airline in airlines)])
    longer = Case(case.files | {"late.csv": late})
    on_longer = job.judged(longer).comparison.actual
    for counts_it in (
        lambda delay: delay != "NA" and int(delay) > 0,
        lambda delay: delay != "NA" and int(delay) >= 0,
        lambda delay: delay != "NA" and int(delay) != 0,
        lambda delay: True,
    ):
        fits = same(counting(case, counts_it), actual)
        if fits and same(counting(longer, counts_it), on_longer):
            return "wrong-flights-counted"
    return None


def counting(case, counts_it):
    """The answer of a job that counts these flights, and takes NA for 0."""
    delays = defaultdict(list)
    for row in case.rows():
        if counts_it(row["delay"]):
            delays[row["airline"]].append(int(row["delay"].replace("NA", "0")))
    return {airline: [len(kept), fmean(kept)] for airline, kept in delays.items()}
