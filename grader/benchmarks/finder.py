"""The anagram finder on generated groups: indexing speed and memory, and search times."""

import json
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from measuring import Row, row, typical_rows

from mrdojo.anagrams import Query, build_index, search

VOCABULARY_SIZE = 100_000
COMMON_WORDS = 10
QUERIES_OF_EACH_KIND = 100


class Language:
    """Made-up words whose frequencies follow Zipf's law, the commonest being the shortest."""

    def __init__(self, seed: int = 0) -> None:
        self.random = random.Random(seed)
        ranks = range(1, VOCABULARY_SIZE + 1)
        self.vocabulary = [
            "".join(self.random.choices(ascii_lowercase, k=2 + rank.bit_length() // 3))
            for rank in ranks
        ]
        self.weights = list(accumulate(1 / rank for rank in ranks))

    def words(self, count: int) -> list[str]:
        return self.random.choices(self.vocabulary, cum_weights=self.weights, k=count)

    def common_words(self, count: int) -> list[str]:
        return self.random.sample(self.vocabulary[:COMMON_WORDS], count)

    def group(self) -> list[tuple[str, int]]:
        """Phrases of 1 to 3 words. They are not true anagrams, which the finder never checks."""
        # As in Google's 1- to 3-grams, about three groups in four have just two phrases.
        size = 2 + int(self.random.expovariate(1.4))
        if self.random.random() < 1 / 10_000:
            size = self.random.randint(20, 200)
        shared = self.words(self.random.randint(0, 1))
        counts: dict[str, int] = {}
        while len(counts) < size:
            phrase = " ".join(shared + self.words(self.random.randint(1, 3 - len(shared))))
            counts[phrase] = int(40 * self.random.paretovariate(0.8))
        return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def measure(groups: int = 1_000_000) -> list[Row]:
    language = Language()
    with TemporaryDirectory() as folder:
        output, index = Path(folder, "groups.tsv"), Path(folder, "anagrams.db")
        write_groups(output, language, groups)

        def index_and_search() -> list[Row]:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
                rows = fresh_process.submit(time_indexing, output, index).result()
            return rows + list(time_searches(index, language))

        return list(typical_rows(index_and_search))


def write_groups(output: Path, language: Language, groups: int) -> None:
    with output.open("w", encoding="utf-8") as file:
        for _ in range(groups):
            group = language.group()
            letters = "".join(sorted(group[0][0].replace(" ", "")))
            file.write(f'"{letters}"\t{json.dumps(group)}\n')


def time_indexing(output: Path, index: Path) -> list[Row]:
    start = time.perf_counter()
    totals = build_index(output, index)
    seconds = time.perf_counter() - start
    return [
        row(f"indexing {totals}", totals.groups / seconds, "groups/s"),
        row("indexing, peak memory", peak_bytes() / 1e6, "MB"),
        row("index size", index.stat().st_size / 1e6, "MB"),
    ]


def peak_bytes() -> int:
    # On Linux, getrusage would count what the parent held before this process began.
    if sys.platform == "linux":
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def time_searches(index: Path, language: Language) -> Iterator[Row]:
    def typical(count: int) -> str:
        return " ".join(language.words(count))

    def common(count: int) -> str:
        return " ".join(language.common_words(count))

    kinds: dict[str, Callable[[], Query]] = {
        "a word on one side": lambda: Query.parse(typical(1)),
        "a word on each side": lambda: Query.parse(typical(1), typical(1)),
        "a common word on one side": lambda: Query.parse(common(1)),
        "a common word on each side": lambda: Query.parse(common(1), common(1)),
        "a common word and any other": lambda: Query.parse(common(1), typical(1)),
        "two common words on one side": lambda: Query.parse(common(2)),
        "two common words on each side": lambda: Query.parse(common(2), common(2)),
        "a whole phrase": lambda: Query.parse(typical(language.random.randint(1, 2)), exact=True),
    }
    every_time: list[float] = []
    for kind, make_query in kinds.items():
        times = [milliseconds(index, make_query()) for _ in range(QUERIES_OF_EACH_KIND)]
        every_time += times
        yield row(f"search, 95th percentile: {kind}", percentile_95(times), "ms")
    yield row("search, 95th percentile: all of these", percentile_95(every_time), "ms")


def milliseconds(index: Path, query: Query) -> float:
    """The time for a first page, opening the index included."""
    start = time.perf_counter()
    search(index, query)
    return (time.perf_counter() - start) * 1000


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]
