"""The text behind an output: its lines by docno, and whether it is the inaugural corpus."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from mrdojo.catalog import datasets
from mrdojo.job import words
from mrdojo.job.files import documents, file_chunks, input_files


class Corpus:
    """A job's inputs: paths or data sets' names. With none, the inaugural addresses."""

    def __init__(self, inputs: Sequence[str] = ()) -> None:
        self.name = ", ".join(inputs) or "the inaugural addresses"
        paths = [datasets.resolve(name) for name in inputs]
        self.files = input_files(paths or [datasets.path_of("inaugural")])

    def documents(self) -> Iterator[tuple[int, str]]:
        """Each (docno, line), as a mapper would get it."""
        bytes_read = 0

        def counted(blocks: Iterable[bytes]) -> Iterator[bytes]:
            nonlocal bytes_read
            for block in blocks:
                bytes_read += len(block)
                yield block

        for file in self.files:
            yield from documents(counted(file_chunks(file)), str(file), bytes_read)

    def lines_at(self, docnos: set[int]) -> dict[int, str]:
        """The lines that start at these docnos, for those where one does."""
        last = max(docnos, default=-1)
        reachable = takewhile(lambda document: document[0] <= last, self.documents())
        return {docno: line for docno, line in reachable if docno in docnos}

    def word_counts(self) -> Counter[str]:
        return Counter(word for _, line in self.documents() for word in words(line))

    @cached_property
    def is_inaugural(self) -> bool:
        """Whether the bytes are those of the inaugural corpus, under whatever names."""
        if not all(file.is_file() for file in self.files):
            return False  # A pipe can be read only once.
        digest, remaining = hashlib.sha256(), datasets.path_of("inaugural").stat().st_size
        for block in (block for file in self.files for block in file_chunks(file)):
            digest.update(block)
            if (remaining := remaining - len(block)) < 0:
                return False
        return bool(digest.hexdigest() == datasets.manifest()["inaugural"]["sha256"])

    def has_speeches_for(self, places: Sequence[tuple[str, int]]) -> bool:
        """Whether this is the inaugural corpus, and each (term, docno) is true of it."""
        if not self.is_inaugural:
            return False
        lines = self.lines_at({docno for _, docno in places})
        spaced = {docno: f" {' '.join(words(line))} " for docno, line in lines.items()}
        return all(f" {term} " in spaced.get(docno, "") for term, docno in places)
