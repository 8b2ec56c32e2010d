"""Turns an exception in a task into a failure that shows only the job's own frames."""

import errno
import os
import reprlib
import traceback
from bdb import BdbQuit
from collections.abc import Iterable
from types import FrameType

from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.jobs.loading import Loader
from mrdojo.engine.messages import Failure
from mrdojo.engine.shuffle.codec import Unencodable, plain
from mrdojo.job.errors import InputError

MAX_FRAMES = 8
MAX_MESSAGE = 1000


def stack_at(frame: FrameType) -> list[traceback.FrameSummary]:
    """The calls that lead to a frame, the outermost first."""
    stack = []
    for caller, line in traceback.walk_stack(frame):
        code = caller.f_code
        # The jump back to the top of a loop, where a job is often stopped, may have no line.
        earlier = [n for start, _, n in code.co_lines() if n and start <= caller.f_lasti]
        stack.append(traceback.FrameSummary(code.co_filename, line or earlier[-1], code.co_name))
    return stack[::-1]


def own_frames(frames: Iterable[traceback.FrameSummary], loader: Loader) -> str:
    own = [frame for frame in frames if loader.owns(frame.filename)][-MAX_FRAMES:]
    text = "".join(traceback.StackSummary.from_list(own).format())
    return plain(text.replace(os.getcwd() + os.sep, "")).rstrip()


def describe(error: BaseException, loader: Loader) -> Failure:
    if isinstance(error, Refusal):
        return error.failure
    cause = error.__cause__ or error if isinstance(error, Unencodable) else error
    if isinstance(cause, MemoryError):
        traceback.clear_frames(error.__traceback__)  # Describing it needs some room.
    summary = "".join(traceback.format_exception_only(cause)).replace(os.getcwd() + os.sep, "")
    failure = Failure("exception", plain(summary.rstrip()[:MAX_MESSAGE]), type(cause).__name__)
    failure.traceback = own_frames(traceback.extract_tb(cause.__traceback__), loader)
    if isinstance(cause, MemoryError):
        failure.kind, failure.message = "memory", "The job ran out of memory."
    elif isinstance(error, Unencodable):
        failure.kind = "encoding"
        failure.message += plain(f"\nThe record was {reprlib.repr(error.args[0])}")
    elif isinstance(error, InputError):
        failure.kind, failure.message = "input", plain(str(error))
    elif isinstance(error, SyntaxError) and loader.owns(error.filename or ""):
        failure.kind = "syntax"
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        failure.kind, failure.message = "limit", "The job wrote too large a file."
    elif isinstance(error, BdbQuit):
        failure.message = "The job stopped at a breakpoint, and did not go on."
    elif isinstance(error, SystemExit):
        failure.kind = "exit"
        failure.message = plain(f"The job called exit({error.code!r}) before it had finished.")
    return failure
