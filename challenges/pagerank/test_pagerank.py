"""The autograder. `Checks` adds the tests that every challenge has."""

from itertools import pairwise
from math import isclose
from random import Random
from string import punctuation

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.comparing import same
from mrdojo.checks.inherited import Checks


class TestPageRank(Checks):
    def test_edges(self, job):
        """a repeated edge counts once, and a loop is an edge"""
        job.check(graph("a>b", "a>c", "b>a", "c>a", "a>b", rounds=1))
        job.check(graph("a>a", "a>b", "b>c", "c>c", rounds=2))
        job.check_once(graph("a>a", rounds=1))

    def test_ways_in_and_out(self, job):
        """nodes with no edge in or no edge out are ranked, and no rank is lost"""
        job.check_once(graph("a>b", rounds=1))
        job.check(graph("a>b", "b>c", "b>d", "e>b", rounds=3))

    def test_names(self, job):
        """names are kept as they are, and empty lines are skipped"""
        edges = "New York>new york", "", "7>07", "07>0", "0>7.0", '#1>a,"b"', "é/x.html>7", ""
        job.check_once(graph(*edges, rounds=2))
        names = ['"Heroes"', "Heroes", "'Heroes'", '"a', "a\\b", "a  b", "a b", "a\u2028b", "a\fb"]
        names += ["null", "None", "-1", "1e3", "[]", "*", "a|b:c;d", "e\u0301", "é", "\U0001f600"]
        names += [f"a{sign}b" for sign in punctuation]
        job.check(Case.of(*map("\t".join, pairwise(names)), rounds=1))

    def test_rounds(self, job):
        """there are exactly as many rounds as were asked for, or else 10"""
        # Rank swings between a and b, so that even the last round changes it.
        swinging = "a>b", "b>a", "c>a", "c>d"
        job.check_once(graph(*swinging))
        job.check_once(graph(*swinging, rounds=50))
        # Here the ranks soon change very little, which is no reason to stop.
        job.check_once(graph("a>b", rounds=22))

    def evenly_spread(self, rng):
        """Small stars: each node that is not a dead end points to three that are."""
        nodes = prose.vocabulary(rng, 4800)
        edges = [f"{nodes[n - n % 4]}>{nodes[n]}" for n in range(len(nodes)) if n % 4]
        return graph(*edges, rounds=2)

    def more_lines(self, rng, count):
        """One node has an edge to each of the others, and one back from each."""
        hub, *others = prose.vocabulary(rng, count // 2)
        edges = [edge for node in others for edge in (f"{hub}>{node}", f"{node}>{hub}")]
        return graph(*edges, rounds=1)

    def large_inputs(self):
        """A node with 1,500 edges each way, which come again after 10,000 lines of one edge."""
        hub, *others = prose.vocabulary(Random(0), 1500)
        edges = [edge for node in others for edge in (f"{hub}>{node}", f"{node}>{hub}")]
        long_edge = f"{hub}>{'x' * 100}"
        to_dead_ends = [f"{hub}>{number}" for number in range(1100)]
        long_names = ["\t".join(pair) for pair in pairwise(prose.long_words())]
        return [
            graph(*edges, *[long_edge] * 10_000, *edges[:200], *to_dead_ends, rounds=2),
            Case.of(*long_names, rounds=1),
        ]


def graph(*edges, **options):
    """A case whose edges are written as "from>to"."""
    return Case.of(*(edge.replace(">", "\t") for edge in edges), **options)


def diagnose(job, case, expected, actual):
    lines = [line for _, line in case.documents()]
    sources = {line.partition("\t")[0] for line in lines}
    targets = {line.partition("\t")[2] for line in lines}
    missing = expected.keys() - actual.keys()
    if actual and actual.keys() < expected.keys() and not missing & sources & targets:
        yield "nodes-lost"
    if actual.keys() != expected.keys() or not all(type(r) is float for r in actual.values()):
        return
    rounds = case.options.get("rounds", 10)

    def is_right_on(other_lines, rounds):
        return job.judged(Case.of(*other_lines, rounds=rounds)).passed

    for other in (rounds - 1, rounds + 1):
        if same(job.expected(case.with_options(rounds=other)), actual):
            yield "one-round-off"
    if isclose(min(actual.values()), max(actual.values())) and is_right_on(lines, 1):
        yield "graph-lost"
    if is_right_on(dict.fromkeys(lines), rounds):
        yield "repeated-edges"
    loops = [f"{node}\t{node}" for node in expected if node not in sources]
    if not isclose(sum(actual.values()), 1, rel_tol=1e-4) and is_right_on(lines + loops, rounds):
        yield "dead-ends"
