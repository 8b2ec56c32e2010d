"""What goes out to a student, and what comes back: a new workspace, and the zip to hand in."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from mrdojo.catalog import CONTENT, datasets
from mrdojo.catalog.challenges import BUILT_IN, Challenge
from mrdojo.catalog.course import FILE_NAME, Course, CourseFile
from mrdojo.catalog.example import read_example
from mrdojo.engine.jobs.sources import job_files
from mrdojo.errors import UserError
from mrdojo.saving import create_missing, replacing
from mrdojo.workspace.folder import Workspace

_README = """\
# Your mrdojo workspace

Start with [the common rules](challenges/README.md). Each folder in `challenges/` has a task and a
job to finish. Run these anywhere inside this folder:

| Command | What it does |
|---|---|
| `mrdojo list` | Shows the challenges in order, and how far you are. |
| `mrdojo watch` | Checks a job each time you save it. |
| `mrdojo check ID` | Checks one job now. |
| `mrdojo hint ID` | Gives one more hint. |
| `mrdojo trace ID` | Shows your job at work, record by record. |
| `mrdojo submit` | Makes the zip to hand in. |

`data/` has the data sets as files, for `python JOB.py data/inaugural.txt`.
"""


def make_workspace(root: Path, course: Course) -> tuple[int, int]:
    """Write the files that are not there yet. Returns how many were written, and how many kept."""
    files = {
        "README.md": _README.encode(),
        "challenges/README.md": (BUILT_IN / "README.md").read_bytes(),
        "docs/mistakes.md": (CONTENT / "docs" / "mistakes.md").read_bytes(),
    }
    for path in map(datasets.path_of, datasets.manifest()):
        files[f"data/{path.name}"] = path.read_bytes()
    if course.file != CourseFile():
        files[FILE_NAME] = course_file_for(course, course.chosen)
    for challenge in course.chosen:
        files |= {f"challenges/{challenge.name}/{n}": data for n, data in handout(challenge)}
    written = create_missing(root, files)
    return written, len(files) - written


def course_file_for(course: Course, chosen: list[Challenge]) -> bytes:
    """The course's settings for these challenges, in a folder that has its own copies of them."""
    points = {challenge.id: course.points_for(challenge) for challenge in chosen}
    file = msgspec.structs.replace(
        course.file, challenges=list(points), points=points, private=[], earlier=[]
    )
    return msgspec.toml.encode(file)


def handout(challenge: Challenge) -> Iterator[tuple[str, bytes]]:
    """The files of a challenge that a student gets."""
    paths = [challenge.readme, challenge.starter, challenge.tests]
    if challenge.folder.parent != BUILT_IN:
        # The kit does not know this challenge, so the workspace needs all that checks it.
        paths = [path for path in challenge.folder.iterdir() if path.is_file()]
    yield from ((path.name, path.read_bytes()) for path in paths)
    yield from inputs_named_in_task(challenge)


def inputs_named_in_task(challenge: Challenge) -> Iterator[tuple[str, bytes]]:
    task, real = challenge.task, challenge.module("model").real_data()
    named = {name: text for name, text in real.files.items() if f"`{name}`" in task}
    for name, text in (read_example(challenge.readme).files | named).items():
        yield name, text.encode()


def make_submission(workspace: Workspace, archive: Path) -> list[Challenge]:
    """Zip each job that has been begun, with the files that it names."""
    if archive.suffix.lower() != ".zip":
        raise UserError(f"{archive}: the submission's name must end in .zip")
    begun = [c for c in workspace.course.chosen if _is_begun(workspace.job_of(c), c)]
    if not begun:
        raise UserError(
            f"{workspace.root}: nothing to submit; no job here differs from its starter"
        )
    with replacing(archive) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as zipped:
        for challenge in begun:
            for name, content in job_files(workspace.job_of(challenge)).items():
                zipped.writestr(f"challenges/{challenge.name}/{name}", content)
    return begun


def _is_begun(job: Path, challenge: Challenge) -> bool:
    if not job.is_file():
        return False
    if job == challenge.starter:  # Edited in place, so there is no original to compare with.
        return b'NotImplementedError("not written yet")' not in job.read_bytes()
    return job.read_bytes().split() != challenge.starter.read_bytes().split()
