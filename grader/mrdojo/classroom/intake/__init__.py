"""Submissions as a platform or an instructor delivers them, turned into jobs to grade."""

from mrdojo.classroom.intake.reading import read_class, read_upload
from mrdojo.classroom.intake.records import Choice, Intake, Student, Submitted, Unmatched

__all__ = ["Choice", "Intake", "Student", "Submitted", "Unmatched", "read_class", "read_upload"]
