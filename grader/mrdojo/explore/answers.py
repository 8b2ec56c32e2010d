from mrdojo.outputs.answers import *  # noqa: F403
