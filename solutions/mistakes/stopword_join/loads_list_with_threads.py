"""The list is read by a pool of threads, which a graded job may not start.

Level: correct
Diagnosis: not-allowed
"""

from concurrent.futures import ThreadPoolExecutor

from reference import StopwordJoin

from mrdojo.job import read_lines, words


class LoadsListWithThreads(StopwordJoin):
    def mapper_init(self):
        self.stopwords = set()
        with ThreadPoolExecutor(2) as pool:
            for line_words in pool.map(words, read_lines(self.options.stopwords)):
                self.stopwords.update(line_words)


if __name__ == "__main__":
    LoadsListWithThreads.run()
