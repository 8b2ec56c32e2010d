"""What `mrdojo grade` says when it has finished."""

from collections import Counter

from mrdojo.classroom.assignment import Outcome
from mrdojo.escaping import printable

SHOWN = 15


def summary(outcome: Outcome) -> str:
    results = outcome.results
    grades = results.all_grades
    jobs = sum(1 for grade in grades if grade.work)
    lines = [
        f"{len(results.students)} students, {jobs} jobs: {results.checked} checked now, "
        f"{jobs - results.checked} unchanged."
    ]
    for challenge in results.challenges:
        statuses = Counter(grade.status for grade in grades if grade.challenge == challenge.id)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"  {challenge.id:<18} {counts}")
    held = [f"{g.student.id}, {g.challenge}: {g.detail}" for g in grades if g.held]
    unmatched = [f"{file.path}: {file.reason}" for file in results.intake.unmatched]
    lines += _section("Marks that changed", outcome.changes)  # In full: no file lists them.
    lines += _section("Held until you have looked", _first_few(held))
    lines += _section("Not matched", _first_few(unmatched))
    lines += _section("Notes", outcome.remarks + _first_few(results.notes))
    if flagged := sum(1 for grade in grades if grade.same_as):
        lines.append(
            f"\n{flagged} jobs are the same as one of the kit's. Their marks are unchanged."
        )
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
