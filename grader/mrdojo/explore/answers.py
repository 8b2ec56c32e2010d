"""Lookup's answers as terminal text."""

import json
import re
from collections.abc import Iterator

from rich.text import Text

from mrdojo.escaping import printable
from mrdojo.explore.lookup import Answer, Count, Group, Histogram, Hit, Missing, Other, Postings
from mrdojo.job import words

EXCERPT_CHARACTERS = 150
BAR_CHARACTERS = 40
MATCH_STYLE = "bold reverse"
DOUBT_STYLE = "yellow"


def render(answer: Answer, limit: int) -> Text:
    """An answer, with at most `limit` of its lines or phrases."""
    summary, rows = _summary(answer), _rows(answer)
    heading = Text.assemble((_one_line(answer.term), "bold"), ": ", summary)
    if isinstance(answer, Postings) and answer.doubt:
        heading.append("\n" + printable(answer.doubt), DOUBT_STYLE)
    shown = [row for _, row in zip(range(limit), rows, strict=False)]
    if hidden := _length(answer) - len(shown):
        shown.append(Text(f"  … and {hidden:,} more; raise --limit to see them", "dim"))
    return Text("\n").join([heading, *shown])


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
    if end < len(line) and (space := line.rfind(" ", first_end, end)) >= 0:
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
    marks = {ord(c): "w" if words(c) else "'" if c in "'’" else " " for c in set(line)}
    spans = [run.span() for run in re.finditer("w+(?:'w+)*", line.translate(marks))]
    found, sought = ["".join(words(line[start:end])) for start, end in spans], words(term)
    for first in range(len(found) if sought else 0):
        if found[first : first + len(sought)] == sought:
            yield spans[first][0], spans[first + len(sought) - 1][1]


def _summary(answer: Answer) -> str:
    match answer:
        case Missing(suggestions=[]):
            return "not in this output"
        case Missing():
            return f"not in this output. Did you mean {_one_line(' or '.join(answer.suggestions))}?"
        case Count():
            return f"{_times(answer.count)} (rank {answer.rank:,} of {answer.keys:,})"
        case Histogram():
            total = sum(tf * lines for tf, lines in answer.lines_by_tf)
            return f"{_times(total)}, in {_lines(sum(lines for _, lines in answer.lines_by_tf))}"
        case Group():
            return f"{len(answer.phrases):,} phrases have these letters"
        case Postings() if all(isinstance(hit.amount, int) for hit in answer.hits):
            total = sum(int(hit.amount) for hit in answer.hits)
            return f"{_times(total)}, in {_lines(len(answer.hits))}"
        case Postings():
            return f"in {_lines(len(answer.hits))}"
        case Other():
            value = _one_line(json.dumps(answer.value, ensure_ascii=False))
            return value[:EXCERPT_CHARACTERS] + ("…" if len(value) > EXCERPT_CHARACTERS else "")


def _length(answer: Answer) -> int:
    match answer:
        case Histogram(lines_by_tf=rows) | Group(phrases=rows) | Postings(hits=rows):
            return len(rows)
    return 0


def _rows(answer: Answer) -> Iterator[Text]:
    match answer:
        case Histogram():
            most = max(lines for _, lines in answer.lines_by_tf)
            for tf, lines in answer.lines_by_tf:
                bar = "█" * max(1, BAR_CHARACTERS * lines // most)
                yield Text.assemble(f"  {_times(tf):>8}  ", (bar, "cyan"), f" {_lines(lines)}")
        case Group():
            for phrase, count in answer.phrases:
                yield Text(f"  {count:>9,}  {_one_line(phrase)}")
        case Postings():
            yield from (_hit(hit, answer.term) for hit in answer.hits)


def _hit(hit: Hit, term: str) -> Text:
    amount = _times(hit.amount) if isinstance(hit.amount, int) else f"weight {hit.amount:.3f}"
    text = Text.assemble("  ", (f"docno {hit.docno}", "cyan"))
    text.append(f"  {hit.speech}" if hit.speech else "", "bold")
    text.append(f"  {amount}", "dim")
    text.append(f", but {hit.doubt}" if hit.doubt else "", DOUBT_STYLE)
    return text if hit.line is None else Text.assemble(text, "\n    ", excerpt(hit.line, term))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def _lines(count: int) -> str:
    return "1 line" if count == 1 else f"{count:,} lines"


def _one_line(text: str) -> str:
    return printable(text).replace("\t", " ").replace("\n", "\\n")
