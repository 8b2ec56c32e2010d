"""Runs a job: one task function, and the executors that call it."""
