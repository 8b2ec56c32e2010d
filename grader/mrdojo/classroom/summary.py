"""What `mrdojo grade` says when it has finished."""

from collections import Counter

from mrdojo.classroom.grade import Outcome
from mrdojo.escaping import printable

SHOWN = 15


def summary(outcome: Outcome) -> str:
    marks = outcome.marks
    grades = marks.all_grades
    jobs = sum(1 for grade in grades if grade.job)
    lines = [
        f"{len(marks.students)} students, {jobs} jobs: {outcome.checked} checked now, "
        f"{jobs - outcome.checked} unchanged."
    ]
    for name in dict.fromkeys(grade.challenge for grade in grades):
        statuses = Counter(grade.status for grade in grades if grade.challenge == name)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"  {name:<18} {counts}")
    held = [grade for grade in grades if grade.held]
    reasons = [f"{grade.student.id}, {grade.challenge}: {grade.why_held}" for grade in held]
    steps = list(dict.fromkeys(grade.how_to_release for grade in held))
    unused = [f"{file.origin}: {file.reason}" for file in marks.unused_files]
    lines += _section("Marks that changed", outcome.changes)  # In full: no file lists them.
    lines += _section("Held until you have looked", _first_few(reasons) + steps)
    lines += _section("Not matched", _first_few(unused))
    lines += _section("In the sheet, with no submission", _first_few(marks.absent))
    lines += _section("Notes", outcome.remarks + _first_few(marks.notes))
    if flagged := sum(1 for grade in grades if grade.same_as and not grade.partner):
        lines.append(f"\nJobs that are the same as one of the kit's: {flagged}. No mark changes.")
    lines += _section("Written", [str(path) for path in outcome.written])
    return printable("\n".join(lines))


def _first_few(items: list[str]) -> list[str]:
    if len(items) <= SHOWN:
        return items
    return [*items[:SHOWN], f"... and {len(items) - SHOWN} more, in report.html"]


def _section(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    return [f"\n{heading}:", *("  " + item.replace("\n", "\\n") for item in items)]
