"""add_passthru_arg sends the list's path to the tasks, but not the list.

Level: robust
Diagnosis: undeclared-file
"""

from reference import StopwordJoin

from mrdojo.job import LineJob


class PathWithoutFile(StopwordJoin):
    def configure_args(self):
        LineJob.configure_args(self)  # Not super(), which would declare the option as a file.
        self.add_passthru_arg("--stopwords")


if __name__ == "__main__":
    PathWithoutFile.run()
