"""What lies where once Gradescope has unpacked the package, and the settings that it carries."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from mrdojo.catalog.course import FILE_NAME, Course, read_course

SETTINGS_FILE = "autograder.json"
KIT_FOLDER = "kit"
COURSE_FOLDER = "course"


class PackageSettings(msgspec.Struct):
    secret: str  # Each job's fresh inputs come from this and the job's own code.
    minutes: float  # Gradescope stops the autograder after this long.


@dataclass(frozen=True)
class Autograder:
    folder: Path  # On Gradescope, this is /autograder.

    @property
    def source(self) -> Path:
        return self.folder / "source"

    @property
    def submission(self) -> Path:
        return self.folder / "submission"

    @property
    def metadata_file(self) -> Path:
        return self.folder / "submission_metadata.json"

    @property
    def results_file(self) -> Path:
        return self.folder / "results" / "results.json"

    def settings(self) -> PackageSettings:
        return msgspec.json.decode((self.source / SETTINGS_FILE).read_bytes(), type=PackageSettings)

    def course(self) -> Course:
        return read_course(self.source / COURSE_FOLDER / FILE_NAME)
