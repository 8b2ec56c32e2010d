from mrdojo.classroom.platforms.nbgrader.plugins import ExportMarks, MarkWithMrdojo, PrepareRelease

__all__ = ["ExportMarks", "MarkWithMrdojo", "PrepareRelease"]
