"""Puts one class together from every folder and zip that was graded into the results folder.

A delivery is what one folder or zip held when it was last graded. Two rules join them:

1. A student leaves only when the very folder or zip that brought them is graded again without
   them, and still has at least half of its students. With fewer it is a new delivery under an old
   name, as when a late student's download is saved over the class's.
2. Of a student's jobs for one challenge, the last to arrive counts. A job does not arrive anew
   because its folder is graded again, or because the class is downloaded again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from mrdojo.classroom.folder.places import Place
from mrdojo.classroom.intake import Intake, Student, Submitted, Unmatched
from mrdojo.classroom.store import Store

# For a student and a challenge, the file that adjustments.csv names as the job.
ChosenFiles = dict[tuple[str, str], str]


@dataclass
class Piece:
    """A student's work on one challenge: a job, or the reason why none could be picked."""

    job: Submitted | None  # Its path is within the store's folder of jobs.
    problem: str
    chosen_file: str
    arrived: int = 0  # A later arrival has a higher number.

    @property
    def contents(self) -> object:
        if self.job:
            return self.job.job, self.job.submitted_at, self.job.late
        return self.problem


@dataclass
class Parcel:
    """One student's part of a delivery."""

    student: Student  # Without jobs and problems, which are in `pieces`.
    pieces: dict[str, Piece]
    unmatched: list[Unmatched]

    @property
    def contents(self) -> dict[str, object]:
        return {challenge: piece.contents for challenge, piece in self.pieces.items()}


@dataclass
class Delivery:
    place: Place
    parcels: dict[str, Parcel]
    unmatched: list[Unmatched]  # The files that are nobody's.
    overwritten: bool = False  # Whether its place has held another delivery since.

    def is_at(self, place: Place) -> bool:
        return self.place.is_same(place) and not self.overwritten


@dataclass
class WholeClass:
    intake: Intake
    # For a student and a challenge, the delivery whose work counts.
    sources: dict[tuple[str, str], Delivery] = field(default_factory=dict)


def delivery_of(intake: Intake, place: Place, chosen: ChosenFiles, store: Store) -> Delivery:
    """What was just read, with its jobs moved into the store."""
    unmatched = defaultdict(list)
    for file in intake.unmatched:
        unmatched[file.student].append(file)
    parcels = {}
    for student in intake.students:
        pieces = {}
        for challenge in [*student.jobs, *student.problems]:
            job = student.jobs.get(challenge)
            pieces[challenge] = Piece(
                job=replace(job, job=store.keep_job(job.job)) if job else None,
                problem=student.problems.get(challenge, ""),
                chosen_file=chosen.get((student.id, challenge), ""),
            )
        bare_student = replace(student, jobs={}, problems={})
        parcels[student.id] = Parcel(bare_student, pieces, unmatched[student.id])
    return Delivery(place, parcels, unmatched[None])


def receive(deliveries: list[Delivery], new: Delivery, untouched: Collection[str]) -> None:
    """Add a delivery. For the `untouched` challenges, known students keep the work they had."""
    previous = next((old for old in deliveries if old.is_at(new.place)), None)
    if previous and 2 * len(previous.parcels.keys() & new.parcels) < len(previous.parcels):
        previous.overwritten = True
        previous = None
    _number_arrivals(deliveries, new, previous)
    if untouched:
        _restore(deliveries, new, previous, untouched)
    deliveries[:] = [*(old for old in deliveries if old is not previous), new]


def _number_arrivals(deliveries: list[Delivery], new: Delivery, previous: Delivery | None) -> None:
    now = 1 + max((piece.arrived for piece in all_pieces(deliveries)), default=0)
    repeated = [old for old in deliveries if old is previous or _is_repeated(old, new)]
    for student, parcel in new.parcels.items():
        earlier = [old.parcels[student].pieces for old in repeated if student in old.parcels]
        for challenge, piece in parcel.pieces.items():
            # If this place held other work last time, even an old job is news.
            versions = [pieces[challenge] for pieces in earlier if challenge in pieces]
            last = max(versions, key=lambda version: version.arrived, default=None)
            piece.arrived = last.arrived if last and last.contents == piece.contents else now


def _is_repeated(old: Delivery, new: Delivery) -> bool:
    """Whether `new` is `old` downloaded again: most of its students' work is just the same."""
    shared = old.parcels.keys() & new.parcels
    same = sum(old.parcels[student].contents == new.parcels[student].contents for student in shared)
    return same > 1 and 2 * same > len(new.parcels)


def _restore(
    deliveries: list[Delivery], new: Delivery, previous: Delivery | None, untouched: Collection[str]
) -> None:
    before = previous.parcels if previous else {}
    for student in new.parcels.keys() & students_in(deliveries):
        pieces = new.parcels[student].pieces
        for challenge in untouched:
            pieces.pop(challenge, None)
            if student in before and challenge in before[student].pieces:
                pieces[challenge] = before[student].pieces[challenge]
    new.parcels = before | new.parcels  # Nobody leaves in a run that is for some challenges only.


def students_in(deliveries: list[Delivery]) -> set[str]:
    return {student for delivery in deliveries for student in delivery.parcels}


def all_pieces(deliveries: list[Delivery]) -> Iterator[Piece]:
    for delivery in deliveries:
        for parcel in delivery.parcels.values():
            yield from parcel.pieces.values()


def whole_class(deliveries: list[Delivery], chosen: ChosenFiles, jobs_folder: Path) -> WholeClass:
    """Every student, with the work that counts. A file that the instructor chose comes first."""
    whole = WholeClass(Intake([], []))
    unmatched = [file for each in deliveries if not each.overwritten for file in each.unmatched]
    for id in sorted(students_in(deliveries)):
        theirs = [delivery for delivery in deliveries if id in delivery.parcels]
        # Work that came by e-mail does not take away the student's place in Canvas or Moodle.
        known_as = [delivery.parcels[id].student for delivery in reversed(theirs)]
        student = next((each for each in known_as if each.platform != "folder"), known_as[0])
        student = replace(student, jobs={}, problems={})
        for challenge in {name for delivery in theirs for name in delivery.parcels[id].pieces}:
            wanted = chosen.get((id, challenge), "")
            source = whole.sources[id, challenge] = _source(theirs, id, challenge, wanted)
            piece = source.parcels[id].pieces[challenge]
            if piece.chosen_file != wanted:
                student.problems[challenge] = (
                    "the choice of file has changed, so the submissions must be graded again"
                )
            elif piece.job:
                student.jobs[challenge] = replace(piece.job, job=jobs_folder / piece.job.job)
            else:
                student.problems[challenge] = piece.problem
        whole.intake.students.append(student)
        unmatched += [file for delivery in theirs for file in delivery.parcels[id].unmatched]
    whole.intake.unmatched.extend(sorted(set(unmatched), key=lambda file: (file.path, file.reason)))
    return whole


def _source(deliveries: list[Delivery], student: str, challenge: str, wanted: str) -> Delivery:
    def rank(delivery: Delivery) -> tuple[bool, int]:
        piece = delivery.parcels[student].pieces[challenge]
        return bool(wanted) and piece.chosen_file == wanted, piece.arrived

    having_it = [each for each in deliveries if challenge in each.parcels[student].pieces]
    return max(reversed(having_it), key=rank)  # Of equals, the one that was read last.
