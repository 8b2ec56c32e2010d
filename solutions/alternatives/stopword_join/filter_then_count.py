"""A pipeline: a step with no reducer cleans the lines, and an ordinary word count follows."""

from mrjob.step import MRStep

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def steps(self):
        return [
            MRStep(mapper_init=self.load_list, mapper=self.clean),
            MRStep(mapper=self.split, combiner=self.add_up, reducer=self.add_up),
        ]

    def load_list(self):
        self.stopwords = set(words("\n".join(read_lines(self.options.stopwords))))

    def clean(self, docno, line):
        kept = [word for word in words(line) if word not in self.stopwords]
        if kept:
            yield docno, kept

    def split(self, docno, kept):
        for word in kept:
            yield word, 1

    def add_up(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
