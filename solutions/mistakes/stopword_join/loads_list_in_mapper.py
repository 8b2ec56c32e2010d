"""The list is opened and read again for every line.

Level: scalable
Diagnosis: side-file-reread
"""

from reference import StopwordJoin

from mrdojo.job import read_lines, words


class LoadsListInMapper(StopwordJoin):
    def mapper(self, docno, line):
        stopwords = set(words(" ".join(read_lines(self.options.stopwords))))
        for word in words(line):
            if word not in stopwords:
                yield word, 1


if __name__ == "__main__":
    LoadsListInMapper.run()
