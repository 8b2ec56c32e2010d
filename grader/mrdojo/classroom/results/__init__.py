"""The results folder, which holds one assignment whole from one run to the next.

`record` is what it remembers, `store` keeps the jobs and their results, and `outputs` writes what
the instructor reads.
"""
