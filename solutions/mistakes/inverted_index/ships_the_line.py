"""The mapper sends each term the whole line, and leaves the reducer to count its tf.

Level: scalable
Diagnosis: heavy-records
"""

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term in set(words(line)):
            yield term, (docno, line)

    def reducer(self, term, lines):
        postings = sorted((docno, words(line).count(term)) for docno, line in lines)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
