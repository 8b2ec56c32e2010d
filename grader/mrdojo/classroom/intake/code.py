"""What a file's text says about it. Only lines are compared, so broken code can be judged too."""

import re

_JOB_HEADING = re.compile(
    r"^[ \t]*(class \w+ ?\(.{0,200}(MRJob|LineJob)|def (mapper|reducer) ?\(self)", re.MULTILINE
)


def mentions_job(text: str) -> bool:
    """Whether it has a line that begins a job class, or a job's mapper or reducer."""
    return bool(_JOB_HEADING.search(text))


def code_lines(text: str) -> list[str]:
    """The lines that are neither blank nor only a comment."""
    lines = (line.rstrip() for line in text.splitlines())
    return [line for line in lines if line and not line.lstrip().startswith("#")]


def is_untouched(text: str, starter: str) -> bool:
    """Whether it is still unwritten, and adds nothing to the starter but comments and imports."""
    if "NotImplementedError" not in text:
        return False
    added = set(code_lines(text)) - set(code_lines(starter))
    return all(line.startswith(("import ", "from ")) for line in added)
