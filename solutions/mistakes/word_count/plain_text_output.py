"""The output protocol was changed to be rid of the quotes, so the keys are no longer JSON.

Level: correct
Diagnosis: output-format
"""

from mrjob.protocol import TextProtocol

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    OUTPUT_PROTOCOL = TextProtocol

    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, str(sum(counts))


if __name__ == "__main__":
    WordCount.run()
