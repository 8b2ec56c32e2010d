"""The option is declared under another name than the README's.

Level: correct
Diagnosis: missing-option
"""

from reference import TfHistograms

from mrdojo.job import LineJob, words


class RenamedOption(TfHistograms):
    def configure_args(self):
        LineJob.configure_args(self)  # Not super(), which would declare --terms.
        self.add_passthru_arg("--words", default="war,employment,listen")

    def mapper_init(self):
        self.terms = set(words(self.options.words))


if __name__ == "__main__":
    RenamedOption.run()
