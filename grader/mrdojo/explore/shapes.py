from mrdojo.outputs.shapes import *  # noqa: F403
