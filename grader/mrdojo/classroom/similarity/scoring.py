"""How much of what is unusual in one job is also in another.

Short jobs agree by chance, so a passage counts only as far as it is rare in the class. One that
the starter has, or most of the class, counts for nothing. Passages are matched one by one, in
any order, and a near match counts in part. So moving code about changes nothing, and a small
edit changes little. The result is a share of the shorter job, so padding changes nothing either.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from mrdojo.classroom.similarity.passages import Passage

Numbers = NDArray[np.float32]

NEAR = 0.7  # Passages that agree in less than this share of their parts do not match at all.
USUAL_LENGTH = 8  # A passage with this many parts, which only two students have, weighs 1.
SMALLEST_CLASS = 20  # In a smaller class nothing would seem rare, so it is taken to be this large.
A_FEW = 3  # So few students are never "most of the class".
DOUBT = 1.0  # Added to each job's weight, so that one odd line in common is no perfect match.
NEARLY_ALL = 0.92  # of two jobs' parts must agree for one to pass for the other
AT_ONCE = 256  # passages; this bounds the memory


@dataclass
class Overlap:
    """What each of the class's jobs (the rows) has in common with every job (the columns)."""

    shared: Numbers
    weights: Numbers  # of all the passages of each job
    counted: set[tuple[str, ...]]  # the passages that weigh anything


def similarity(code: Overlap, comments: Overlap) -> Numbers:
    """From 0 to 1. Comments count only where they agree, since they are so easy to remove."""
    shorter = np.minimum.outer(code.weights[: len(code.shared)], code.weights)
    shared = np.minimum(code.shared, shorter) + comments.shared
    return np.asarray(shared / (shorter + comments.shared + DOUBT))


def overlap(jobs: Sequence[Sequence[Passage]], students: int, given: Sequence[Passage]) -> Overlap:
    """The class's jobs are the first `students` of the jobs. Everyone was `given` the starter."""
    places: dict[tuple[str, ...], int] = {}
    contents = [sorted({places.setdefault(p.parts, len(places)) for p in job}) for job in jobs]
    found = _found_in(contents[:students], list(places))
    lengths = np.array([len(parts) for parts in places], np.float32)
    weights = _rarity(found) * np.sqrt(lengths / USUAL_LENGTH)
    weights[[places[p.parts] for p in given if p.parts in places]] = 0

    shared = np.stack([found[:, job] @ weights[job] for job in contents], axis=1)
    # Between two students, look for each one's passages in the other's job.
    shared[:, :students] = np.maximum(shared[:, :students], shared[:, :students].T)
    totals = np.array([weights[job].sum() for job in contents], np.float32)
    return Overlap(shared, totals, {parts for parts, place in places.items() if weights[place]})


def nearly_the_same(
    jobs: Sequence[Sequence[Passage]], others: Sequence[Sequence[Passage]], given: Sequence[Passage]
) -> NDArray[np.bool_]:
    """For each of the class's jobs and each other job, whether they are nearly equal as wholes.

    Every line of a very short job may be common, while few students have all of them together.
    """
    in_starter = {passage.parts for passage in given}

    def whole(job: Sequence[Passage]) -> list[str]:
        own = sorted({passage.parts for passage in job} - in_starter)
        return [part for parts in own for part in parts]

    these, those = [whole(job) for job in jobs], [whole(job) for job in others]
    same = process.cdist(these, those, scorer=Indel.normalized_similarity, score_cutoff=NEARLY_ALL)
    same[[not job for job in these]] = 0
    same[:, _is_most(np.count_nonzero(same, axis=0), len(jobs))] = 0
    return np.asarray(same > 0)


def matching(passages: Sequence[Passage], others: Sequence[Passage]) -> list[Passage]:
    """Those of the passages that are near to one of the others."""
    closeness = _closeness([p.parts for p in passages], [p.parts for p in others])
    return [passage for passage, row in zip(passages, closeness, strict=True) if row.any()]


def _found_in(jobs: list[list[int]], passages: list[tuple[str, ...]]) -> Numbers:
    """For each job and passage, how close the job comes to having that passage."""
    # Strings are compared fastest, so each kind of part is written as one character.
    letters: dict[str, int] = {}
    texts = [
        "".join(chr(letters.setdefault(part, len(letters)) % 0x110000) for part in parts)
        for parts in passages
    ]
    in_class = texts[: 1 + max((job[-1] for job in jobs if job), default=0)]
    found = np.zeros((len(jobs), len(texts)), np.float32)
    for start in range(0, len(texts), AT_ONCE):
        block = slice(start, start + AT_ONCE)
        closeness = _closeness(texts[block], in_class).T.copy()
        for row, job in enumerate(jobs):
            found[row, block] = closeness[job].max(axis=0, initial=0)
    return found


def _closeness(these: Sequence[Sequence[str]], those: Sequence[Sequence[str]]) -> Numbers:
    """1 for equal passages, falling to 0 for those that are not near."""
    alike = process.cdist(these, those, scorer=Indel.normalized_similarity, score_cutoff=NEAR)
    return np.asarray(np.maximum((alike - NEAR) / (1 - NEAR), 0), np.float32)


def _rarity(found: Numbers) -> Numbers:
    """1 for a passage that at most two students have, falling to 0 for half of the class."""
    holders = np.maximum(found.sum(axis=0), 2)
    half = max(len(found), SMALLEST_CLASS) / 2
    rarity = np.log(half / holders) / np.log(half / 2)
    rarity[_is_most(holders, len(found))] = 0
    return np.asarray(rarity, np.float32)


def _is_most(holders: Numbers, students: int) -> NDArray[np.bool_]:
    return (holders > students / 2) & (holders.round() > A_FEW)
