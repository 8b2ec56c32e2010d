"""The output protocol was changed to be rid of the quotes, so the keys are no longer JSON.

Level: correct
Diagnosis: output-format
"""

from mrjob.protocol import TextProtocol
from reference import WordCount


class PlainTextOutput(WordCount):
    OUTPUT_PROTOCOL = TextProtocol

    def reducer(self, word, counts):
        yield word, str(sum(counts))


if __name__ == "__main__":
    PlainTextOutput.run()
