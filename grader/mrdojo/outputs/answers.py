"""Lookup's answers, and how they look in a terminal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.text import Text

from mrdojo.escaping import printable
from mrdojo.job import words

EXCERPT_CHARACTERS = 150
MATCH_STYLE = "bold reverse"
DOUBT_STYLE = "yellow"


@dataclass
class Hit:
    """A place in the text. `amount` is an int for occurrences and a float for a weight."""

    docno: int
    amount: float
    line: str | None = None
    section: str = ""
    doubt: str = ""


@dataclass
class Answer:
    """Shown as `term: summary`, then any doubt about the record, then the rows."""

    term: str
    summary: str
    rows: Sequence[str | Hit] = ()
    doubt: str = ""
    found: bool = True


def render(answer: Answer, limit: int) -> Text:
    """An answer, with at most `limit` of its rows."""
    shown = [Text.assemble((_one_line(answer.term), "bold"), ": ", _one_line(answer.summary))]
    if answer.doubt:
        shown.append(Text(printable(answer.doubt), DOUBT_STYLE))
    for row in answer.rows[:limit]:
        if isinstance(row, Hit):
            shown.append(_hit(row, answer.term))
        else:
            shown.append(Text("  " + _one_line(row)))
    if len(answer.rows) > limit:
        hidden = len(answer.rows) - limit
        shown.append(Text(f"  … and {hidden:,} more; raise --limit to see them", "dim"))
    return Text("\n").join(shown)


def times_phrase(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def lines_phrase(count: int) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"


def excerpt(line: str, term: str) -> Text:
    """The part of a line around its first match, with every match highlighted."""
    spans = list(_matches(line, term))
    first_start, first_end = spans[0] if spans else (0, 0)
    width = max(EXCERPT_CHARACTERS, first_end - first_start)
    start = max(0, min((first_start + first_end - width) // 2, len(line) - width))
    end = start + width
    # Cut between words where there are any.
    if start > 0:
        start = line.find(" ", start, first_start) + 1 or start
    space = line.rfind(" ", first_end, end)
    if end < len(line) and space >= 0:
        end = space
    text, position = Text("…" if start else ""), start
    for match_start, match_end in spans:
        if match_end <= end:
            text.append(_one_line(line[position:match_start]))
            text.append(_one_line(line[max(position, match_start) : match_end]), MATCH_STYLE)
            position = match_end
    return text.append(_one_line(line[position:end]) + ("…" if end < len(line) else ""))


def _matches(line: str, term: str) -> Iterator[tuple[int, int]]:
    # Normalising changes a text's length, so positions come from a mask of the original.
    marks = {ord(character): "w" if words(character) else " " for character in set(line)}
    marks.update({ord("'"): "'", ord("’"): "'"})
    spans = [run.span() for run in re.finditer("w+(?:'w+)*", line.translate(marks))]
    found = ["".join(words(line[start:end])) for start, end in spans]
    sought = words(term)
    for first in range(len(found) if sought else 0):
        if found[first : first + len(sought)] == sought:
            yield spans[first][0], spans[first + len(sought) - 1][1]


def _hit(hit: Hit, term: str) -> Text:
    amount = times_phrase(hit.amount) if isinstance(hit.amount, int) else f"weight {hit.amount:.3f}"
    text = Text.assemble("  ", (f"docno {hit.docno}", "cyan"))
    text.append(f"  {hit.section}" if hit.section else "", "bold")
    text.append(f"  {amount}", "dim")
    text.append(f", but {hit.doubt}" if hit.doubt else "", DOUBT_STYLE)
    return text if hit.line is None else Text.assemble(text, "\n    ", excerpt(hit.line, term))


def _one_line(text: str) -> str:
    return printable(text).replace("\t", " ").replace("\n", "\\n")
