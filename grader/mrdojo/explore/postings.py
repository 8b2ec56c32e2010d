from mrdojo.outputs.postings import *  # noqa: F403
