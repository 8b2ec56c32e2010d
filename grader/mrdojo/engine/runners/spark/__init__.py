"""The runner for Spark. `tasks.py` runs on the workers, and the rest on the driver."""
