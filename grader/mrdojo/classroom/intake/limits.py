"""How much a submission may hold. docs/submissions.md states these figures."""

MB = 1 << 20

CLASS_ZIP_BYTES = 20_000 * MB
CLASS_ZIP_INDEX_BYTES = 32 * MB

STUDENT_FILES = 2_000
STUDENT_BYTES = 100 * MB
# Archives get more room than their useful contents, because some carry a virtualenv.
STUDENT_ARCHIVE_BYTES = 500 * MB
STUDENT_INDEX_BYTES = 8 * MB
ARCHIVE_DEPTH = 3
FOLDER_DEPTH = 30
COPIES_OF_A_JOB = 20

NOTEBOOK_BYTES = 30 * MB
NOTEBOOK_CODE_CHARACTERS = 300_000
NOTEBOOK_STATEMENTS = 2_000


class Unusable(Exception):
    """Something handed in is damaged or over a limit. The message completes "PATH ..."."""
