"""The processes that run a job's code, with their pipes, limits and confinement."""
