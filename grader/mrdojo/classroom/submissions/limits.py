"""How much a submission may hold or cost. docs/submissions.md states these figures."""

import math
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

import psutil

from mrdojo.errors import UserError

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

# For reading all that one student handed in.
READING_BYTES = 400 * MB
READING_SECONDS = 20
TOO_MUCH_MEMORY = f"takes more than {READING_BYTES // MB} MB of memory to open"

T = TypeVar("T")


class Unusable(Exception):
    """Something handed in is damaged or over a limit. The message completes "PATH ..."."""


def within_limits(read: Callable[[], T]) -> T:
    """What `read` returns, from a process of its own whose memory and time are capped.

    A small archive can be made to cost any amount of either, in more ways than can be listed.
    """
    if not hasattr(os, "fork"):  # Windows, where `grade` runs only with --unconfined.
        return read()
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe(duplex=False)
    process = forking.Process(target=_read_and_reply, args=(read, theirs), daemon=True)
    with theirs:
        process.start()
    try:
        reply: T | Exception = ours.recv()
    except EOFError:
        reply = Unusable(f"could not be read in {READING_SECONDS} seconds")
    finally:
        ours.close()
        process.kill()
        process.join()
    if isinstance(reply, Exception):
        raise reply
    return reply


def _read_and_reply(read: Callable[[], object], connection: Connection) -> None:
    import resource

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory = psutil.Process().memory_info().vms + READING_BYTES
    seconds = math.ceil(READING_SECONDS)
    for kind, most in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds)):
        with suppress(ValueError, OSError):  # A lower limit may be set already.
            resource.setrlimit(kind, (most, most))
    try:
        reply = read()
    except (UserError, Unusable, OSError) as error:
        reply = error
    except MemoryError:
        reply = Unusable(TOO_MUCH_MEMORY)
    except Exception as error:  # No upload, however strange, may stop the class.
        reply = Unusable(f"could not be read ({type(error).__name__}: {error})")
    connection.send(reply)
