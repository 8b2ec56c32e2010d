"""The rule that keeps finished work from becoming a silent 0.

A file is passed over if it is no challenge's job and no job uses it. Each such file holds the
marks that it could have raised: the more it looks like a job, the more marks those are.
"""

from mrdojo.classroom.intake.bundles import Bundle
from mrdojo.classroom.intake.code import code_lines
from mrdojo.classroom.intake.files import File
from mrdojo.classroom.intake.names import KnownJobs, extension, is_boilerplate
from mrdojo.classroom.intake.records import Doubt, Holds
from mrdojo.escaping import printable

# Text of these kinds may hold work that we do not recognise as a job, or a link to it.
_CODE_OR_MARKUP = (".py", ".ipynb", ".html", ".htm", ".xml", ".rtf", ".pdf", ".eml", ".url")


def doubts_about(
    challenge: str, job: Bundle | None, passed_over: list[File], known: KnownJobs
) -> list[Doubt]:
    """What may be the student's work on this challenge, other than `job`."""
    doubts = {
        Doubt(printable(f"{file.origin} {why_passed_over(file)}"), holds): None
        for file in passed_over
        if (holds := _marks_held(file, challenge, job, known))
    }
    return sorted(doubts, key=lambda doubt: doubt.holds != Holds.LESS_THAN_FULL)


def _marks_held(file: File, challenge: str, job: Bundle | None, known: KnownJobs) -> Holds | None:
    if known.of_script(file.name) not in (None, challenge):
        return None
    named_for = known.within(file.name)
    if named_for not in (None, challenge):
        return Holds.NO_JOB if file.is_job or file.holds_files else None
    if job and file.is_job and code_lines(file.text) == code_lines(job.file.text):
        return None
    if file.overwritten or (job and job.lacks(file)):
        return Holds.ZERO
    is_unread_script = extension(file.name) == ".py" and not (file.text or file.is_empty)
    if file.is_job or file.holds_files or is_unread_script:
        return Holds.LESS_THAN_FULL
    if file.mentions_job:
        return Holds.NO_JOB
    is_plain_text = file.text and extension(file.name) not in _CODE_OR_MARKUP
    if is_boilerplate(file.name) or (is_plain_text and not named_for):
        return None
    return Holds.NO_JOB


def why_passed_over(file: File) -> str:
    """Completes a sentence that begins with the file's path."""
    if file.fault:
        return file.fault
    if file.overwritten:
        return f"writes {file.name} more than once, and only the last cell counts"
    if file.is_job:
        return "holds a job that was not graded"
    if file.is_empty:
        return "is empty"
    if not file.text:
        return "cannot be read as text"
    if extension(file.name) == ".ipynb":
        return "has no job class, and no %%writefile cell for a job"
    return "is not a job in a .py file or notebook, and no job uses it"
