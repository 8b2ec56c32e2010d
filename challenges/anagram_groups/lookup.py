"""For `mrdojo lookup`: the group that has a phrase's letters, in any arrangement."""

from unicodedata import normalize

from mrdojo.explore import shapes
from mrdojo.explore.answers import Answer
from mrdojo.explore.lookup import Output

SHAPE = shapes.GROUP


def key_for(phrase: str) -> str:
    letters = "".join(normalize("NFC", phrase.lower()).split())
    return "".join(sorted(letters))


def answer(phrase: str, group: list, output: Output) -> Answer:
    rows = [f"{count:>9,}  {anagram}" for anagram, count in group]
    return Answer(phrase, f"{len(group):,} phrases have these letters", rows)
