"""The names that an exported course's nbgrader_config.py and notebooks import.

They are written into users' files, so they never move. The code is in `platforms/nbgrader/`.
"""

from mrdojo.classroom.platforms.nbgrader import require_nbgrader

require_nbgrader()
