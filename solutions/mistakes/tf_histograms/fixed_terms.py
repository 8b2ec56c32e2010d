"""The three default terms are written into the job, so --terms does nothing.

Level: correct
Diagnosis: ignored-option
"""

from reference import TfHistograms


class FixedTerms(TfHistograms):
    def mapper_init(self):
        self.terms = {"war", "employment", "listen"}


if __name__ == "__main__":
    FixedTerms.run()
