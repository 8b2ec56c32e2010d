"""Every line goes to one key, whose reducer builds the whole index alone.

Level: scalable
Diagnosis: one-key
"""

from collections import Counter, defaultdict

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        yield None, (docno, Counter(words(line)))

    def reducer(self, _, lines):
        index = defaultdict(list)
        for docno, tfs in lines:
            for term, tf in tfs.items():
                index[term].append((docno, tf))
        for term, postings in index.items():
            yield term, (len(postings), sorted(postings))


if __name__ == "__main__":
    InvertedIndex.run()
