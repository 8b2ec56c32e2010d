"""The instructor's own Canvas or Moodle sheet, filled in and otherwise unchanged."""

from mrdojo.classroom.sheets.filling import Filled, Mark, Sheet
from mrdojo.classroom.sheets.reading import read_sheet

__all__ = ["Filled", "Mark", "Sheet", "read_sheet"]
