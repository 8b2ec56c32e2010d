"""The main block starts the whole job, even when a cluster asks it for one task.

Level: correct
Diagnosis: never-a-task
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    job = WordCount(["speeches.txt"])
    with job.make_runner() as runner:
        runner.run()
        for word, count in job.parse_output(runner.cat_output()):
            print(word, count)
