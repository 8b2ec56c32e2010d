"""Runners plan a job's steps, and give out its map and reduce tasks."""
