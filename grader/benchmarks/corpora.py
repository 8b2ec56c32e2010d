"""Large generated inputs. Words are drawn independently, so pairs repeat less than in real text."""

from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random

from mrdojo.catalog import prose
from mrdojo.catalog.cases import dataset
from mrdojo.job import words

VOCABULARY = 40_000


def _zipf(rng: Random) -> tuple[list[str], list[float]]:
    spoken = [word for word, _ in Counter(words(dataset("inaugural"))).most_common()]
    vocabulary = spoken + prose.vocabulary(rng, VOCABULARY - len(spoken))
    return vocabulary, list(accumulate(1 / rank**1.1 for rank in range(1, VOCABULARY + 1)))


def write_text(path: Path, megabytes: int) -> Path:
    rng = Random(1)
    vocabulary, weights = _zipf(rng)
    with path.open("w", encoding="utf-8", newline="") as text:
        while text.tell() < megabytes * 1e6:
            for _ in range(1000):
                line = rng.choices(vocabulary, cum_weights=weights, k=rng.randint(3, 20))
                text.write(" ".join(line).capitalize() + ".\n")
    return path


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
