"""A positional index, with a list for a value and no combiner."""

from zlib import crc32

from mrjob.job import MRJob


class Indexing(MRJob):
    def mapper(self, _, line):
        name = crc32(line.encode())
        for position, word in enumerate(line.lower().split()):
            yield word, [name, position]

    def reducer(self, word, places):
        yield word, sorted(places)


if __name__ == "__main__":
    Indexing.run()
