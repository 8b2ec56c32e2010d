"""Which of a student's files is the job for a challenge."""

from mrdojo.classroom.intake.bundles import Bundle
from mrdojo.classroom.intake.files import File
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import KnownJobs, extension
from mrdojo.classroom.intake.records import Choice
from mrdojo.errors import UserError
from mrdojo.escaping import printable


def candidates(challenge: str, files: list[File], known: KnownJobs) -> list[File]:
    """The files with the best claim to be the job.

    Work comes before an untouched starter, and the job's own file name comes before a name such
    as `word_count.py.txt`.
    """
    exact = [file for file in files if known.of_script(file.name) == challenge]
    exact = [file for file in exact if file.text.strip()]
    near = [file for file in files if known.within(file.name) == challenge and file.is_job]
    for group in (exact, near):
        if written := [file for file in group if not known.is_starter(file.text)]:
            return written
    return (exact or near)[:1]


def chosen_by(choice: Choice, files: list[File], known: KnownJobs) -> dict[str, list[File]]:
    """The candidates that the instructor's choice leaves, for each challenge that it is about."""
    named = _files_at(choice.file, files)
    chosen = {}
    for challenge in [choice.challenge] if choice.challenge else known.starters:
        found = candidates(challenge, named, known)
        if choice.challenge and not found:
            found = [file for file in named if file.is_job]
            found = found or [file for file in named if extension(file.name) == ".py" and file.text]
        if found:
            # `job.py` means that very file, also when there is an `old/job.py`.
            chosen[challenge] = [f for f in found if "/".join(f.place) == choice.file] or found
    if chosen:
        return chosen
    if not named:
        uploads = ", ".join(sorted({file.origin for file in files})[:10]) or "nothing"
        cause = f"is not among the files of {choice.student}, who handed in {uploads}"
    elif named[0].fault:
        cause = named[0].fault
    elif choice.challenge:
        cause = "holds no Python code to grade"
    else:
        cause = "holds no job with a challenge's name, so say which challenge it is for"
    raise UserError(printable(f"{choice.row}: {choice.file} {cause}"))


def _files_at(path: str, files: list[File]) -> list[File]:
    """The file with this path, or the files in the folder, archive or notebook with it."""
    wanted = "/" + path.replace("\\", "/").removeprefix("./").strip("/") + "/"
    by_origin = [file for file in files if wanted in f"/{file.origin}/"]
    # A platform puts the student's name before the name that the student gave the file.
    by_upload = [file for file in files if f"_{wanted[1:]}" in f"{file.origin}/"]
    by_place = [file for file in files if wanted in f"/{'/'.join(file.place)}/"]
    return by_origin or by_place or by_upload


def the_one_job(copies: list[Bundle]) -> Bundle:
    """The first of the copies that has all of the helper files, provided that they agree."""
    fullest = max(copies, key=lambda copy: len(copy.contents()))
    if all(copy.contents() <= fullest.contents() for copy in copies):
        return fullest
    same_job = len({copy.file.digest for copy in copies}) == 1
    what = "copies of the job have different helper files" if same_job else "jobs differ"
    raise Unusable(f"these {what}: " + ", ".join(copy.file.origin for copy in copies))
