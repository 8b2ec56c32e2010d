from mrdojo.notebook.lab import *  # noqa: F403
