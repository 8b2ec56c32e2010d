"""Blank lines are dropped by a shell command, which a graded job cannot start.

Level: correct
Diagnosis: unsupported-feature
"""

from reference import WordCount


class ShellFilter(WordCount):
    def mapper_pre_filter(self):
        return "grep ."


if __name__ == "__main__":
    ShellFilter.run()
