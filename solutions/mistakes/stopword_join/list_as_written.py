"""Each line of the list is taken for one lower-case word.

Level: correct
Diagnosis: untidy-side-file
"""

from reference import StopwordJoin


class ListAsWritten(StopwordJoin):
    def mapper_init(self):
        with open(self.options.stopwords, encoding="utf-8") as lines:
            self.stopwords = {line.strip() for line in lines}


if __name__ == "__main__":
    ListAsWritten.run()
