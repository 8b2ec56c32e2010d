"""For `mrdojo lookup`: the two lines of a pair, which is asked for as "DOCNO DOCNO"."""

import re
from textwrap import shorten

from mrdojo.explore import shapes
from mrdojo.explore.answers import EXCERPT_CHARACTERS, Answer
from mrdojo.explore.lookup import Output

SHAPE = shapes.FRACTION


def recognises(output: Output) -> bool:
    return all(re.fullmatch("[0-9]{1,15} [0-9]{1,15}", key) for key, _ in output.sample)


def answer(pair: str, similarity: float, output: Output) -> Answer:
    docnos = [int(digits) for digits in re.findall("[0-9]{1,15}", pair)]
    rows = []
    for docno, line in output.text.lines_at(set(docnos)).items():
        rows.append(f"docno {docno}  {output.text.section_name_at(docno)}".rstrip())
        rows.append(f"  {shorten(line, EXCERPT_CHARACTERS, placeholder='…')}")
    return Answer(pair, f"similarity {similarity:.3g}", rows)
