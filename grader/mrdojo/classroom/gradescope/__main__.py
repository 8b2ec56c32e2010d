"""What `run_autograder` starts: python -m mrdojo.classroom.gradescope FOLDER [--try-solutions]"""

import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from mrdojo.classroom.gradescope.checking import Checker
from mrdojo.classroom.gradescope.guarding import user_for_jobs
from mrdojo.classroom.gradescope.package import Autograder
from mrdojo.classroom.gradescope.report import Section, refusal_json, results_json
from mrdojo.classroom.gradescope.upload import Metadata, grade_upload, read_metadata
from mrdojo.classroom.intake import read_upload
from mrdojo.engine.jobs.sources import job_files
from mrdojo.errors import UserError
from mrdojo.saving import create_missing, save


def grade_submission(autograder: Autograder) -> None:
    try:
        metadata = read_metadata(autograder.metadata_file)
        for sections in _reports(autograder, autograder.submission, metadata):
            save(autograder.results_file, results_json(sections))
    except UserError as refusal:
        save(autograder.results_file, refusal_json(str(refusal)))
    except Exception:
        traceback.print_exc()
        save(autograder.results_file, refusal_json("the grader failed"))


def try_solutions(autograder: Autograder) -> None:
    """Fail the image's build, which the instructor watches, unless the solutions get full marks."""
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        for challenge in autograder.course().chosen:
            create_missing(Path(folder, challenge.name), job_files(challenge.solution))
        try:
            *_, sections = _reports(autograder, Path(folder), Metadata())
        except UserError as refusal:
            sys.exit(f"This package refuses to grade: {refusal}.")
    failed = [section for section in sections if section.grade.score != section.grade.max_score]
    for section in failed:
        print(f"{section.challenge.id}: {section.text}\n")
    if failed:
        sys.exit("The course's own solutions do not get full marks here. Their report is above.")
    print(f"The course's own solutions got full marks in {time.monotonic() - started:.0f} s.")


def _reports(autograder: Autograder, upload: Path, metadata: Metadata) -> Iterator[list[Section]]:
    course = autograder.course()
    checker = Checker(course, autograder.settings(), user_for_jobs(autograder))
    with tempfile.TemporaryDirectory() as scratch:
        student = read_upload(upload, course.available, Path(scratch))
        yield from grade_upload(student, course, checker, metadata)


if __name__ == "__main__":
    run = try_solutions if "--try-solutions" in sys.argv else grade_submission
    run(Autograder(Path(sys.argv[1])))
