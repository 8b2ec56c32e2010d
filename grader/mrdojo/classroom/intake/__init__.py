"""Submissions as a platform or an instructor delivers them, turned into jobs to grade."""

from mrdojo.classroom.intake.notebooks import notebook_files
from mrdojo.classroom.intake.reading import read_class
from mrdojo.classroom.intake.records import Intake, Student, Submitted, Unmatched

__all__ = ["Intake", "Student", "Submitted", "Unmatched", "notebook_files", "read_class"]
