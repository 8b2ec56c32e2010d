"""Large generated inputs. Words are drawn independently, so pairs repeat less than in real text."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from pathlib import Path
from random import Random

from mrdojo.catalog import prose
from mrdojo.catalog.cases import dataset, text_of
from mrdojo.job import words

VOCABULARY = 40_000


def _zipf(rng: Random) -> tuple[list[str], list[float]]:
    spoken = [word for word, _ in Counter(words(dataset("inaugural"))).most_common()]
    vocabulary = spoken + prose.vocabulary(rng, VOCABULARY - len(spoken))
    return vocabulary, list(accumulate(1 / rank**1.1 for rank in range(1, VOCABULARY + 1)))


def _lines() -> Iterator[str]:
    rng = Random(1)
    vocabulary, weights = _zipf(rng)
    while True:
        line = rng.choices(vocabulary, cum_weights=weights, k=rng.randint(3, 20))
        yield " ".join(line).capitalize() + ".\n"


def write_text(path: Path, megabytes: float) -> Path:
    lines = _lines()
    with path.open("w", encoding="utf-8", newline="") as text:
        while text.tell() < megabytes * 1e6:
            text.writelines(islice(lines, 1000))
    return path


def write_lines(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as text:
        text.writelines(islice(_lines(), count))


def write_phrases(path: Path, count: int) -> None:
    """Runs of 2 to 4 words from the first lines, each with a word outside the commonest 100."""
    rng = Random(3)
    common = set(_zipf(Random(1))[0][:100])
    phrases: dict[str, None] = {}
    for line in map(words, _lines()):
        length = rng.randint(2, min(4, len(line)))
        start = rng.randint(0, len(line) - length)
        if not common.issuperset(phrase := line[start : start + length]):
            phrases[" ".join(phrase)] = None
        if len(phrases) == count:
            break
    path.write_text(text_of(phrases), encoding="utf-8")


def write_ngrams(path: Path, megabytes: int) -> Path:
    """Rows in the 2012 layout, with 1 to 12 years for each ngram."""
    rng = Random(2)
    vocabulary, weights = _zipf(rng)
    with path.open("w", encoding="utf-8", newline="") as rows:
        while rows.tell() < megabytes * 1e6:
            for _ in range(1000):
                ngram = " ".join(rng.choices(vocabulary, cum_weights=weights, k=rng.randint(1, 3)))
                for year in rng.sample(range(1800, 2000), rng.randint(1, 12)):
                    rows.write(f"{ngram}\t{year}\t{rng.randint(1, 500)}\t1\n")
    return path


def write_flights(path: Path, megabytes: int) -> Path:
    """The real table's header, and rows drawn from it at random."""
    rng = Random(4)
    header, *flights = dataset("flights").splitlines(keepends=True)
    with path.open("w", encoding="utf-8", newline="") as table:
        table.write(header)
        while table.tell() < megabytes * 1e6:
            table.writelines(rng.choices(flights, k=1000))
    return path


def write_links(path: Path, megabytes: float) -> Path:
    """A graph with an edge from each word of the text to the next."""
    lines = _lines()
    with path.open("w", encoding="utf-8", newline="") as links:
        while links.tell() < megabytes * 1e6:
            edges = pairwise(words(next(lines)))
            links.writelines(f"{source}\t{target}\n" for source, target in edges)
    return path
