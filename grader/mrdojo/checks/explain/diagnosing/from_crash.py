"""Names the cause of a crash from the error alone, where that is enough."""

import re

from mrdojo.checks.judge import NO_MAIN, SHADOWED
from mrdojo.engine.results import Run

_BY_KIND = {
    "timeout": "endless-loop",
    "printing": "endless-printing",
    "memory": "out-of-memory",
    "limit": "over-limit",
    "exit": "early-exit",
    "syntax": "syntax-error",
    "no-job": "no-job-class",
    "never-a-task": "never-a-task",
    "unsupported": "unsupported-feature",
}
_BY_TYPE = {
    NO_MAIN: "no-main-guard",
    SHADOWED: "shadowed-module",
    "NotImplementedError": "not-written",
    "ModuleNotFoundError": "forbidden-import",
    "PermissionError": "not-allowed",
    "FileNotFoundError": "undeclared-file",
}
_BY_MESSAGE = {
    "python-2": r"Missing parentheses in call to|parameters cannot be parenthesized"
    r"|name '(xrange|unicode|long|basestring|unichr|cmp|file)' is not defined"
    r"|no attribute '(iteritems|itervalues|iterkeys|has_key)'"
    r"|'str' object has no attribute 'decode'|'generator' object has no attribute 'next'"
    r"|'dict_(keys|values|items)' object (has no attribute 'sort'|is not subscriptable)"
    r"|'cmp' is an invalid keyword|unexpected keyword argument 'cmp'",
    "missing-option": r"^unrecognized arguments",
    "not-allowed": r"can't start new thread",
    "not-json": r"is not JSON serializable|keys must be str, int",
}


def cause_of_crash(run: Run) -> str | None:
    failure = run.failure
    if not failure:
        return None
    for cause, pattern in _BY_MESSAGE.items():
        if re.search(pattern, failure.message):
            return cause
    # With none of the job's frames in it, the error came from taking apart what the job gave.
    if not failure.traceback and re.search("unpack|is not iterable", failure.message) and run.steps:
        returns = failure.stage in run.steps[-1].step.returning
        return "return-for-yield" if returns else "not-a-pair"
    return _BY_KIND.get(failure.kind) or _BY_TYPE.get(failure.error_type)
