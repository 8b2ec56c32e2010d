"""The pairs of jobs that are alike enough for an instructor to read side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mrdojo.catalog.challenges import Challenge
from mrdojo.classroom.code import Place
from mrdojo.classroom.intake import Intake
from mrdojo.classroom.similarity import scoring, works
from mrdojo.classroom.similarity.works import Work
from mrdojo.classroom.tables import csv_file

SIMILAR_FILE = "similar.csv"
LEAST_LISTED = 0.4
MOST_LISTED = 5  # for each job; otherwise 50 equal jobs would make 1,225 rows


@dataclass
class Pair:
    challenge: str
    student: Work
    other: Work
    similarity: float
    counted: set[tuple[str, ...]] = field(repr=False)  # the passages that are rare in the class

    def lines_in_common(self) -> tuple[set[Place], set[Place]]:
        """The lines that make the two alike: in the student's job, and in the other."""
        return self._lines(self.student, self.other), self._lines(self.other, self.student)

    def _lines(self, work: Work, beside: Work) -> set[Place]:
        lines: set[Place] = set()
        for own, others in zip(work.passages(), beside.passages(), strict=True):
            rare = [passage for passage in own if passage.parts in self.counted]
            for passage in scoring.matching(rare, others):
                numbers = range(passage.first_line, passage.last_line + 1)
                lines.update((passage.file, number) for number in numbers)
        return lines


def similar_pairs(
    challenges: Sequence[Challenge], intake: Intake, earlier: Mapping[str, Intake]
) -> list[Pair]:
    """The most alike come first. `earlier` holds each earlier term's class under its name."""
    pairs: list[Pair] = []
    for challenge in challenges:
        students = list(works.handed_in(intake, challenge))
        others = list(works.shipped(challenge))
        for term, former_class in earlier.items():
            others += works.handed_in(former_class, challenge, term)
        pairs += compare(challenge, students, others)
    return sorted(pairs, key=lambda pair: -pair.similarity)


def similar_csv(pairs: Sequence[Pair]) -> bytes:
    rows = [(p.challenge, p.student.name, p.other.name, round(p.similarity, 2)) for p in pairs]
    return csv_file(("challenge", "student", "other", "similarity"), rows)


def compare(
    challenge: Challenge, students: list[Work], others: list[Work], least: float = LEAST_LISTED
) -> list[Pair]:
    """Compare the students' jobs with one another, and with the other jobs."""
    if not students:
        return []
    everyone = students + others
    code, comments = zip(*(work.passages() for work in everyone), strict=True)
    given_code, given_comments = works.starter(challenge).passages()
    in_code = scoring.overlap(code, len(students), given_code)
    in_comments = scoring.overlap(comments, len(students), given_comments)
    similarity = scoring.similarity(in_code, in_comments)
    np.fill_diagonal(similarity, -1)
    # A job that is nearly all of a shipped one is listed, however common each of its lines is.
    kit = np.flatnonzero([work.kind == "shipped" for work in everyone])
    pasted = scoring.nearly_the_same(code[: len(students)], [code[k] for k in kit], given_code)
    similarity[:, kit] = np.maximum(similarity[:, kit], np.where(pasted, LEAST_LISTED, 0))
    counted = in_code.counted | in_comments.counted

    chosen = {
        (min(row, column), max(row, column))  # Two students make one pair, not two.
        for row in range(len(students))
        for column in _closest(similarity[row], everyone, least)
    }
    return [
        Pair(challenge.id, students[row], everyone[column], float(similarity[row, column]), counted)
        for row, column in sorted(chosen)
    ]


def _closest(similarity: scoring.Numbers, everyone: list[Work], least: float) -> Iterator[int]:
    """The places of the jobs that are most like one job."""
    # The shipped jobs resemble one another, so the closest of them stands for all.
    room = {"student": MOST_LISTED, "earlier": MOST_LISTED, "shipped": 1}
    for place in np.argsort(-similarity.round(4), kind="stable"):
        if round(float(similarity[place]), 4) < least:
            return
        kind = everyone[place].kind
        if room[kind]:
            room[kind] -= 1
            yield int(place)
