"""The text behind an output: its lines by docno, and the sections that they lie in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from mrdojo.catalog import datasets
from mrdojo.catalog.course import resolve_here
from mrdojo.job import words
from mrdojo.job.files import documents, file_chunks, input_files


class Corpus:
    """A job's inputs: paths or data sets' names. With none, the default text."""

    def __init__(self, inputs: Sequence[str] = ()) -> None:
        default = datasets.default_text()
        self.name = ", ".join(inputs) or datasets.manifest()[default]["title"]
        paths = [resolve_here(name) for name in inputs]
        self.files = input_files(paths or [datasets.path_of(default)])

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

    def section_name_at(self, docno: int) -> str:
        """The name of the section that holds a line, or "" if the text declares no sections."""
        return str(datasets.section_at(self._data_set, docno)) if self._data_set else ""

    @cached_property
    def _data_set(self) -> str | None:
        """The data set with sections that has the same bytes, under whatever names."""
        if not all(file.is_file() for file in self.files):
            return None  # A pipe can be read only once.
        for name, entry in datasets.manifest().items():
            if "sections" in entry and self._has_the_bytes_of(name):
                return name
        return None

    def _has_the_bytes_of(self, data_set: str) -> bool:
        unmatched = memoryview(b"".join(file_chunks(datasets.path_of(data_set))))
        for file in self.files:
            for block in file_chunks(file):
                if unmatched[: len(block)] != block:
                    return False
                unmatched = unmatched[len(block) :]
        return not unmatched

    def has_speeches_for(self, places: Sequence[tuple[str, int]]) -> bool:
        """Whether `speech_at` applies: this is the default text, and has each term at its docno."""
        if self._data_set != datasets.default_text():
            return False
        lines = self.lines_at({docno for _, docno in places})
        spaced = {docno: f" {' '.join(words(line))} " for docno, line in lines.items()}
        return all(f" {term} " in spaced.get(docno, "") for term, docno in places)
