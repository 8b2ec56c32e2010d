"""A made-up class, drawn from the galleries, as Canvas would deliver it."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.gallery import as_one_file, gallery
from mrdojo.errors import UserError
from mrdojo.saving import create_missing

SOUND_SHARE = 0.6
FIRST_ID = 1000


def sample_jobs(
    students: int, challenges: list[Challenge]
) -> Iterator[tuple[int, Challenge, bytes]]:
    """A job for each student and challenge: no two files alike, and the same on every run."""
    rng = Random(0)
    sound_jobs, wrong_jobs = {}, {}
    for challenge in challenges:
        # An exhibit in a folder of its own depends on its file's name, which a submission changes.
        exhibits = [e for e in gallery(challenge) if e.path.parent.name == challenge.name]
        sound_jobs[challenge.id] = [challenge.solution, *(e.path for e in exhibits if not e.level)]
        wrong_jobs[challenge.id] = [e.path for e in exhibits if e.level] or [challenge.starter]
    for number in range(1, students + 1):
        for challenge in challenges:
            jobs = sound_jobs if rng.random() <= SOUND_SHARE else wrong_jobs
            source = as_one_file(rng.choice(jobs[challenge.id]))
            yield number, challenge, b"# Sample student %d\n%s" % (number, source)


def write_sample_class(folder: Path, students: int, challenges: list[Challenge]) -> None:
    download, sheet = io.BytesIO(), io.StringIO()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as zipped:
        for upload, (number, challenge, source) in enumerate(sample_jobs(students, challenges)):
            late = "_LATE" if number % 11 == 0 else ""
            again = "-1" if number % 7 == 0 else ""  # Canvas marks a second upload like this.
            sender = f"student{number:03}{late}_{FIRST_ID + number}_{50_000 + upload}"
            zipped.writestr(f"{sender}_{challenge.name}{again}.py", source)
    writer = csv.writer(sheet)
    writer.writerow(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "MapReduce (42)"])
    writer.writerow(["    Points Possible", "", "", "", "", "100.00"])
    for number in range(1, students + 2):  # The last has handed in nothing.
        name = f"Student, {number:03}"
        writer.writerow([name, FIRST_ID + number, f"s{number}", f"student{number}", "Sample", ""])
    files = {"submissions.zip": download.getvalue(), "gradebook.csv": sheet.getvalue().encode()}
    if taken := [name for name in files if (folder / name).exists()]:
        raise UserError(f"{folder / taken[0]}: already exists; choose another folder")
    create_missing(folder, files)
