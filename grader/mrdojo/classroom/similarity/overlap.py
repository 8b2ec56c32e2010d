"""How much of what is unusual in one job is also in another.

Short jobs agree by chance, so a passage counts only as far as it is rare in the class. One that
the starter has, or most of the class, counts for nothing. Passages are matched one by one, in
any order, and a near match counts in part. So moving code about changes nothing, and a small
edit changes little. The result is a share of the shorter job, so padding changes nothing either.

Looking for near matches takes four times as long for twice as many passages. So only a limited
number are tried for that, and the others match only where they are equal.
"""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from mrdojo.classroom.similarity.jobs import Parts, Passage

Numbers = NDArray[np.float32]
Jobs = Sequence[Sequence[Passage]]

NEAR = 0.7  # Passages that agree in less than this share of their parts do not match at all.
USUAL_LENGTH = 8  # A passage with this many parts, which only two students have, weighs 1.
SMALLEST_CLASS = 20  # In a smaller class nothing would seem rare, so it is taken to be this large.
A_FEW = 3  # So few students are never "most of the class".
CAUTION = 1.0  # Added to each job's weight, so that one odd line in common is no perfect match.
NEARLY_ALL = 0.92  # of two jobs' parts must agree for one to pass for the other
MOST_NEAR_PARTS = 100_000  # in all the passages that are tried for near matches
MOST_NEAR_PASSAGES = 8000
AT_ONCE = 256  # passages; this bounds the memory


class Overlap:
    """What each of the class's jobs (the rows) has in common with every job (the columns).

    The class's jobs are the first `students` of the jobs. Everyone was `given` the starter.
    """

    def __init__(self, jobs: Jobs, students: int, given: Sequence[Passage]) -> None:
        self.jobs = jobs
        self.given = {passage.parts for passage in given}
        self.contents = [{passage.parts for passage in job} for job in jobs]
        self.shared = np.zeros((students, len(jobs)), np.float32)
        self.weights = np.zeros(len(jobs), np.float32)  # of all the passages of each job
        self.rare: set[Parts] = set()  # the passages that weigh anything

        holders = _holders(jobs)
        passages = list(holders)
        tried = _tried_for_near_matches(passages)
        self.columns = {parts: column for column, parts in enumerate(tried)}
        self.closeness = _closeness(tried, self.contents)
        for start in range(0, len(passages), AT_ONCE):
            self._add(passages[start : start + AT_ONCE], holders)
        # Between two students, look for each one's passages in the other's job.
        in_class = self.shared[:, :students]
        self.shared[:, :students] = np.maximum(in_class, in_class.T)

    def in_common(self, job: int, other: int, only_rare: bool) -> list[Passage]:
        """The passages of one job that the other has too, or comes near to."""
        found = []
        for passage in self.jobs[job]:
            parts = passage.parts
            counts = parts in self.rare if only_rare else parts not in self.given
            if counts and (parts in self.contents[other] or self._comes_near(other, parts)):
                found.append(passage)
        return found

    def _comes_near(self, job: int, parts: Parts) -> bool:
        return parts in self.columns and bool(self.closeness[job, self.columns[parts]])

    def _add(self, passages: list[Parts], holders: dict[Parts, set[int]]) -> None:
        """Add these passages to the weights of the jobs, and to what the jobs share."""
        students = len(self.shared)
        found = np.zeros((len(self.jobs), len(passages)), np.float32)
        for column, parts in enumerate(passages):
            if parts in self.columns:
                found[:, column] = self.closeness[:, self.columns[parts]]
            else:
                found[list(holders[parts]), column] = 1
        found = found[:students]

        lengths = [0 if parts in self.given else len(parts) for parts in passages]
        weights = _rarity(found) * np.sqrt(np.array(lengths, np.float32) / USUAL_LENGTH)
        for parts, weight, shares in zip(passages, weights, (found * weights).T, strict=True):
            if weight:
                self.rare.add(parts)
                for job in holders[parts]:
                    self.shared[:, job] += shares
                    self.weights[job] += weight


def similarity(code: Overlap, comments: Overlap) -> Numbers:
    """From 0 to 1. Comments count only where they agree, since they are so easy to remove."""
    shorter = np.minimum.outer(code.weights[: len(code.shared)], code.weights)
    shared = np.minimum(code.shared, shorter) + comments.shared
    return np.asarray(shared / (shorter + comments.shared + CAUTION))


def nearly_the_same(code: Overlap, others: list[int]) -> dict[int, tuple[int, float]]:
    """For each of the class's jobs that nearly equals one of the others: which, and how nearly.

    Here jobs are compared as wholes, and it does not matter how common their lines are.
    """

    def whole(job: int) -> list[str]:
        return [part for parts in sorted(code.contents[job] - code.given) for part in parts]

    wholes = {other: whole(other) for other in others}
    found = {}
    for job in range(len(code.shared)):
        if own := whole(job):
            closest = process.extractOne(
                own, wholes, scorer=Indel.normalized_similarity, score_cutoff=NEARLY_ALL
            )
            if closest:
                _, share, other = closest
                found[job] = (other, share)
    return found


def _holders(jobs: Jobs) -> dict[Parts, set[int]]:
    """The jobs that have each passage.

    Every job's first passage comes first, then every job's second, and so on. A limit on the
    passages then cuts the longest jobs short, and leaves the others whole.
    """
    holders: dict[Parts, set[int]] = {}
    for passages in zip_longest(*jobs):
        for job, passage in enumerate(passages):
            if passage:
                holders.setdefault(passage.parts, set()).add(job)
    return holders


def _tried_for_near_matches(passages: list[Parts]) -> list[Parts]:
    tried = []
    parts_left = MOST_NEAR_PARTS
    for parts in passages[:MOST_NEAR_PASSAGES]:
        parts_left -= len(parts)
        if parts_left < 0:
            break
        tried.append(parts)
    return tried


def _closeness(passages: list[Parts], contents: list[set[Parts]]) -> Numbers:
    """For each job and passage: 1 if the job has it, falling to 0 if it has nothing near to it."""
    # Strings are compared fastest, so each kind of part is written as one character.
    letters: dict[str, str] = {}
    texts = [
        "".join(letters.setdefault(part, chr(len(letters))) for part in parts) for parts in passages
    ]
    rows = {parts: row for row, parts in enumerate(passages)}
    rows_of_jobs = [[rows[parts] for parts in job if parts in rows] for job in contents]
    best = np.zeros((len(contents), len(texts)), np.float32)
    for start in range(0, len(texts), AT_ONCE):
        block = slice(start, start + AT_ONCE)
        alike = process.cdist(
            texts, texts[block], scorer=Indel.normalized_similarity, score_cutoff=NEAR
        )
        for job, own_rows in enumerate(rows_of_jobs):
            best[job, block] = alike[own_rows].max(axis=0, initial=0)
    return np.asarray(np.maximum((best - NEAR) / (1 - NEAR), 0), np.float32)


def _rarity(found: Numbers) -> Numbers:
    """1 for a passage that at most two students have, falling to 0 for half of the class."""
    holders = np.maximum(found.sum(axis=0), 2)
    half = max(len(found), SMALLEST_CLASS) / 2
    rarity = np.log(half / holders) / np.log(half / 2)
    is_most = (holders > len(found) / 2) & (holders.round() > A_FEW)
    rarity[is_most] = 0
    return np.asarray(rarity, np.float32)
