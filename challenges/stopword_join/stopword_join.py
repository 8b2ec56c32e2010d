"""Word counts without the stop words. The task is in README.md."""

from mrdojo.job import LineJob, read_lines, words  # noqa: F401


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords", required=True, help="every word in it is a stop word")

    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, word, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    StopwordJoin.run()
