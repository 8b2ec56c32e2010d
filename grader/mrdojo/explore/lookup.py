from mrdojo.outputs.lookup import *  # noqa: F403
