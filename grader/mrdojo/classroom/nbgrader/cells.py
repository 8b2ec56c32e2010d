from mrdojo.classroom.platforms.nbgrader.cells import points

__all__ = ["points"]
