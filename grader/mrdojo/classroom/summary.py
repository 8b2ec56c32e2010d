"""What `mrdojo grade` says when it has finished."""

from collections import Counter

from mrdojo.classroom.assignment import Assignment
from mrdojo.classroom.grades import ClassResults
from mrdojo.escaping import printable

SHOWN = 15


def summary(assignment: Assignment, results: ClassResults, notes: list[str]) -> str:
    grades = results.all_grades
    jobs = sum(bool(grade.result_key) for grade in grades)
    lines = [
        f"{len(results.grades)} students, {jobs} jobs: {results.checked} checked now, "
        f"{jobs - results.checked} unchanged."
    ]
    for challenge in results.challenges:
        statuses = Counter(grade.status for grade in grades if grade.challenge == challenge.id)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"  {challenge.id:<18} {counts}")
    unmarked = [f"{g.student.id}, {g.challenge}: {g.detail}" for g in grades if g.score is None]
    lines += _some("No mark until you have looked", unmarked)
    lines += _some("Not matched", [f"{u.path}: {u.reason}" for u in results.intake.unmatched])
    lines += _some("Notes", notes)
    if flagged := sum(bool(grade.same_as) for grade in grades):
        lines.append(
            f"\n{flagged} jobs are the same as one of the kit's. Their marks are unchanged."
        )
    out = assignment.out
    written = [out / "grades.csv", out / "report.html", out / "feedback", assignment.filled_sheet]
    lines += _some("Written", [str(path) for path in written if path])
    return printable("\n".join(lines))


def _some(heading: str, items: list[str]) -> list[str]:
    more = [f"... and {len(items) - SHOWN} more, in report.html"] * (len(items) > SHOWN)
    shown = (item.replace("\n", "\\n") for item in items[:SHOWN] + more)
    return [f"\n{heading}:", *(f"  {item}" for item in shown)] if items else []
