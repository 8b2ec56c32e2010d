from mrdojo.outputs.charts import *  # noqa: F403
