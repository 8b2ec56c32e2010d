"""One task: read the input, call the job, combine, and write the output. Start at attempt.py."""
