"""Would a job survive a cluster? A sound job agrees with itself under every schedule.

So an audit needs no model of the answer. It runs the job as a laptop would (`oracle`), on as much
of the input as there is time for (`sizing`, `sampling`), and then under other schedules (`trials`,
`searching`). A difference that is not chance or rounding is shrunk (`confirming`) and explained
(`explaining`). `auditing` does these in turn.
"""

import os
from pathlib import Path

from mrdojo.audit.results import DEFAULT_SECONDS

__all__ = ["assert_sound"]


def assert_sound(
    *words: str | os.PathLike[str],
    mapper: str | os.PathLike[str] | None = None,
    combiner: str | os.PathLike[str] | None = None,
    reducer: str | os.PathLike[str] | None = None,
    any_order: bool = False,
    seconds: float = DEFAULT_SECONDS,
) -> None:
    """Audit a job in a test: `assert_sound("job.py", "input.txt", "--top", "3")`.

    The words are those of `mrdojo audit`. For Streaming scripts, give `mapper` and `reducer` in
    place of the job's file. A fault raises AssertionError, with the evidence as its message. A job
    that cannot be run raises mrdojo.errors.UserError.
    """
    __tracebackhide__ = True  # pytest then shows the user's own line.
    import shlex

    from click import unstyle

    from mrdojo.audit.auditing import Auditor
    from mrdojo.audit.wording import as_text
    from mrdojo.catalog.course import resolve_here
    from mrdojo.engine.runners.launch import Launch
    from mrdojo.engine.runners.scripts import Scripts

    def command(given: str | os.PathLike[str]) -> str:
        return given if isinstance(given, str) else shlex.quote(os.fspath(given))

    args = [str(word) for word in words]
    job: Path | Scripts
    if mapper and reducer:
        job = Scripts(command(mapper), command(combiner) if combiner else None, command(reducer))
    elif args and not (mapper or combiner or reducer):
        job = Path(args.pop(0))
    else:
        raise TypeError("give a job's file, or both `mapper` and `reducer`")
    audit = Auditor(Launch(job, args, resolve_here), any_order, seconds).audit()
    if audit.fault:
        raise AssertionError(unstyle(as_text(audit)))
