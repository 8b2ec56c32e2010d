"""How many lines have a term once, twice, and so on. The task is in README.md."""

from mrdojo.job import LineJob, words  # noqa: F401


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen", help="terms to count")

    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, term, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    TfHistograms.run()
