"""For instructors: from a class's uploads to its marks. `grade.py` has the steps in order."""
