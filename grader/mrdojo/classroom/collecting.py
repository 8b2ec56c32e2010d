"""Brings a run's submissions into the results folder, beside the work that is already there."""

from dataclasses import replace
from pathlib import Path

from mrdojo.catalog.course import Course
from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.folder.deliveries import ChosenFiles, Delivery, WholeClass, delivery_of
from mrdojo.classroom.folder.places import Place
from mrdojo.classroom.folder.record import Record
from mrdojo.classroom.intake import Choice, Student, read_class
from mrdojo.classroom.roster import Roster
from mrdojo.classroom.sheets import Sheet
from mrdojo.classroom.store import Store
from mrdojo.errors import UserError


def choices_in(rows: list[Adjustment], roster: Roster, challenges: list[str]) -> list[Choice]:
    """The rows that say which upload is the job."""
    choices = []
    for row in rows:
        if row.file:
            found = roster.matches(row.student)
            student = found[0].id if len(found) == 1 else row.student
            challenge = row.challenge or (challenges[0] if len(challenges) == 1 else "")
            choices.append(Choice(student, challenge, row.file, row.row))
    return choices


def chosen_files(choices: list[Choice], course: Course) -> ChosenFiles:
    every_challenge = [challenge.id for challenge in course.available]
    return {
        (choice.student, challenge): choice.file
        for choice in sorted(choices, key=lambda choice: choice.challenge)
        for challenge in ([choice.challenge] if choice.challenge else every_challenge)
    }


def read_delivery(
    source: Path, course: Course, choices: list[Choice], record: Record, store: Store
) -> Delivery:
    place, due = Place.of(source, store.folder.parent), course.file.late.due
    # Every known job is looked for, so that work on other challenges is not a stray file.
    try:
        intake = read_class(source, course.available, store.scratch, choices, due=due)
    except UserError:
        # A chosen file need not be in these submissions if it was found in others.
        others = [delivery for delivery in record.deliveries if not delivery.is_at(place)]
        unmet = [choice for choice in choices if not any(_met(choice, old) for old in others)]
        if unmet == choices:
            raise
        choices = unmet
        intake = read_class(source, course.available, store.scratch, choices, due=due)
    return delivery_of(intake, place, chosen_files(choices, course), store)


def _met(choice: Choice, delivery: Delivery) -> bool:
    parcel = delivery.parcels.get(choice.student)
    return bool(parcel and any(p.chosen_file == choice.file for p in parcel.pieces.values()))


def use_platform_ids(delivery: Delivery, known: list[Student], sheet: Sheet) -> None:
    """A folder named with a student's login or address holds more work of that same student."""
    id_by_line = {
        entry.row.line: student.id
        for student in known
        if student.platform == sheet.platform and (entry := sheet.entry_of(student))
    }
    for name, parcel in list(delivery.parcels.items()):
        entry = sheet.entry_of(parcel.student) if parcel.student.platform == "folder" else None
        id = id_by_line.get(entry.row.line) if entry else None
        if id and id not in delivery.parcels:
            parcel.student = replace(parcel.student, id=id)
            parcel.unmatched = [replace(file, student=id) for file in parcel.unmatched]
            delivery.parcels[id] = delivery.parcels.pop(name)


def refuse_another_assignment(source: Path, delivery: Delivery, record: Record) -> None:
    handed_in = {
        challenge
        for parcel in delivery.parcels.values()
        for challenge, piece in parcel.pieces.items()
        if piece.job
    }
    if record.students and handed_in and handed_in.isdisjoint(record.challenges):
        raise UserError(
            f"{source}: has jobs for {', '.join(sorted(handed_in))}, but this results folder holds "
            f"an assignment of {', '.join(record.challenges)}. Give each assignment its own --out"
        )


def drop(name: str, record: Record, course: Course) -> None:
    """Take a student or a challenge out of the assignment."""
    if name in record.students or name in record.former_students:
        for delivery in record.deliveries:
            delivery.parcels.pop(name, None)
        return
    challenge = name.lower().replace("_", "-")
    if challenge not in [*record.challenges, *(known.id for known in course.available)]:
        raise UserError(f"--drop {name}: is neither a student nor a challenge in grades.csv")
    if record.challenges == [challenge]:
        raise UserError(f"--drop {name}: is the only challenge; grade into another folder instead")
    record.challenges = [each for each in record.challenges if each != challenge]
    record.challenges_were_named = True


def remarks_on(
    source: Path, delivery: Delivery, whole: WholeClass, challenges: list[str]
) -> list[str]:
    """Where the results are not simply what these submissions hold."""
    remarks = []
    if others := [s.id for s in whole.intake.students if s.id not in delivery.parcels]:
        remarks.append(
            f"Not in {source}, and kept from earlier runs: {_some(others)}. "
            "To remove a student, use --drop."
        )
    outdone, extra = [], set()
    for student, parcel in delivery.parcels.items():
        for challenge, piece in parcel.pieces.items():
            counts = whole.sources[student, challenge]
            if challenge not in challenges:
                extra |= {challenge} if piece.job else set()
            elif counts.parcels[student].pieces[challenge].contents != piece.contents:
                outdone.append(f"{student}'s {challenge} (from {counts.place.absolute})")
    if outdone:
        remarks.append(f"Newer work counts in place of that in {source}: {_some(outdone)}.")
    if extra:
        remarks.append(
            f"Jobs for {', '.join(sorted(extra))} were left out, as no part of this assignment."
        )
    return remarks


def _some(items: list[str]) -> str:
    more = f" and {len(items) - 5} more" if len(items) > 5 else ""
    return ", ".join(items[:5]) + more
