"""The start is in the graph only if the text happens to hold it.

Level: correct
Diagnosis: start-left-out
"""

from reference import WordLadder


class StartFromTheText(WordLadder):
    def add_start(self):
        pass


if __name__ == "__main__":
    StartFromTheText.run()
