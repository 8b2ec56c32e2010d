"""Runs the checks of many jobs, with one pytest session on each core."""
