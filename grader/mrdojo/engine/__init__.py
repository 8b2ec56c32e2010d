"""Runs a job. A runner hands out tasks, and each task calls the job and feeds the shuffle."""
