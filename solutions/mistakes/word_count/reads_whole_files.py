"""Each file goes to one map task, which no number of machines can help.

Level: scalable
Diagnosis: whole-file
"""

from reference import WordCount

from mrdojo.job import read_lines, words


class ReadsWholeFiles(WordCount):
    mapper = None

    def mapper_raw(self, path, uri):
        for line in read_lines(path):
            for word in words(line):
                yield word, 1


if __name__ == "__main__":
    ReadsWholeFiles.run()
