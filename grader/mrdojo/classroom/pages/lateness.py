"""Why work counts as late, in words."""

from datetime import datetime, timedelta

from mrdojo.classroom.marks import Lateness


def lateness_in_words(lateness: Lateness) -> str:
    """Empty for work that was on time."""
    is_after_due = lateness.late_by is not None and lateness.late_by > timedelta(0)
    if not (lateness.days or is_after_due):
        return ""
    sentences = []
    if lateness.of_replaced_work:
        sentences.append("This work replaces earlier work, and is as late as that was.")
    if lateness.due:
        sentences.append(f"It was due on {_moment(lateness.due)}.")
    if lateness.handed_in:
        zone = (lateness.due or lateness.handed_in).tzinfo
        sentences.append(f"It was handed in on {_moment(lateness.handed_in.astimezone(zone))}.")
    elif not is_after_due:
        sentences.append("The time at which it was handed in is not known.")
    if lateness.past_cutoff:
        sentences.append("That is after the last moment at which work was accepted.")
    elif not lateness.days:
        sentences.append("It does not count as late.")
    else:
        cost = f"costs {lateness.percent:g}% of" if lateness.percent else "does not change"
        sentences.append(f"It counts as {days_late(lateness)}, which {cost} the mark.")
    return " ".join(sentences)


def days_late(lateness: Lateness) -> str:
    return "1 day late" if lateness.days == 1 else f"{lateness.days} days late"


def _moment(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y at %H:%M:%S} ({moment:%Z})"
