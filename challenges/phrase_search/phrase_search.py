"""Where each phrase occurs. The task is in README.md."""

from mrdojo.job import LineJob, read_lines, words  # noqa: F401


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases", required=True, help="one phrase on each line")

    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, phrase, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    PhraseSearch.run()
