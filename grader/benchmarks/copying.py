"""Whether disguised copies rank above innocent pairs, and what comparing a class costs.

The jobs are in class_jobs/, whose README says how they were written.
"""

import ast
import re
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from random import Random
from textwrap import indent

from measuring import Row, row, typical_rows

from mrdojo.catalog.challenges import Challenge, find
from mrdojo.classroom.similarity.jobs import Work
from mrdojo.classroom.similarity.pairs import Pair, compare, similar_pairs

JOBS = Path(__file__).with_name("class_jobs")
CHALLENGES = ("inverted-index", "ngram-counts", "phrase-search")
COPY = "copy of "
IMPORTS = """\
import bisect, collections, functools, heapq, itertools, operator, re, sys
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from operator import itemgetter
from mrjob.protocol import PickleProtocol
from mrjob.step import MRStep
"""


def class_of(challenge: Challenge) -> list[Work]:
    """Each job of the challenge's file, written into the starter as a student would."""
    starter = challenge.starter.read_text(encoding="utf-8")
    top = starter[: starter.index("\nclass ")]
    opening = starter[len(top) : starter.index("    def mapper")]
    closing = starter[starter.index("\nif __name__") :]
    text = (JOBS / f"{challenge.name}.txt").read_text(encoding="utf-8")
    pieces = re.split(r"^==== (.*)\n", text, flags=re.MULTILINE)[1:]
    jobs = []
    for name, code in zip(pieces[::2], pieces[1::2], strict=True):
        helpers, _, methods = code.rpartition("---- class\n")
        source = IMPORTS + top + helpers + opening + indent(methods, "    ") + closing
        jobs.append(Work(name, "student", {challenge.starter.name: source}))
    return jobs


def ranked_pairs() -> tuple[list[Pair], list[Pair]]:
    """Each copy with its original, and the pairs of students who did not share a job."""
    copies, innocent = [], []
    for challenge in map(find, CHALLENGES):
        for pair in compare(challenge, class_of(challenge), [], least=0):
            same_author = pair.student.name.removeprefix(COPY) == pair.other.name.removeprefix(COPY)
            if same_author:
                copies.append(pair)
            else:
                innocent.append(pair)
    return copies, innocent


def measure() -> Iterator[Row]:
    copies, innocent = ranked_pairs()
    scores = sorted(round(pair.similarity, 2) for pair in copies)
    highest = max(pair.similarity for pair in innocent)
    above = sum(pair.similarity > highest for pair in copies)
    yield row("disguised copies that rank above every innocent pair", above, "of 10")
    yield row("similarity of the copies", ", ".join(map(str, scores)))
    yield row("highest similarity of an innocent pair", highest)
    yield from typical_rows(_cost)


def _cost() -> Iterator[Row]:
    for challenge in map(find, CHALLENGES):
        students = _large_class(challenge, 300)
        yield from _times(f"{challenge.id}, 300 students", challenge, students)
    with tempfile.TemporaryDirectory() as cache:
        tracemalloc.start()
        similar_pairs(challenge, students, [], Path(cache))
        yield row(f"{challenge.id}: peak memory", tracemalloc.get_traced_memory()[1] / 1e6, "MB")
        tracemalloc.stop()
    for size, terms in ((30, 4), (30, 45), (300, 4)):
        what = f"{size} jobs of 1,000 statements with {terms} operators each"
        yield from _times(what, challenge, long_jobs(size, 1000, terms))


def _times(what: str, challenge: Challenge, students: list[Work]) -> Iterator[Row]:
    """The time includes marking the lines of the 100 pairs that a report shows."""
    with tempfile.TemporaryDirectory() as cache:
        for run in ("first run", "rerun"):
            start = time.process_time()
            for pair in similar_pairs(challenge, students, [], Path(cache))[:100]:
                pair.lines_in_common()
            yield row(f"{what}: processor time, {run}", time.process_time() - start, "s")


def long_jobs(size: int, statements: int, terms: int) -> list[Work]:
    """Jobs of made-up sums that all differ, except that the second job copies the first."""
    rng = Random(0)
    sources = []
    for _ in range(size - 1):
        lines = []
        for _ in range(statements):
            start = "".join(f"{rng.choice('abcdefgh')} {rng.choice('+-*')} " for _ in range(terms))
            lines.append(f"x = {start}{rng.randrange(10**6)}\n")
        sources.append("".join(lines))
    sources.insert(0, sources[0])
    return [Work(str(n), "student", {"job.py": source}) for n, source in enumerate(sources)]


def _large_class(challenge: Challenge, size: int) -> list[Work]:
    """Equal statements are compared only once, so repeated jobs would flatter the time.

    Here half of each job's assignments and loops are altered, in a way that no other job's are.
    """
    rng, jobs, students = Random(0), class_of(challenge), []
    for number in range(size):
        [(file, source)] = rng.choice(jobs).files.items()
        tree = ast.parse(source)
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.Assign | ast.For) and rng.random() < 0.5:
                side = "value" if isinstance(node, ast.Assign) else "iter"
                setattr(node, side, ast.Attribute(getattr(node, side), f"part_{number}"))
        students.append(Work(str(number), "student", {file: ast.unparse(tree)}))
    return students
