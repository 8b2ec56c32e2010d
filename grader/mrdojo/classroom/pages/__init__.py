"""The pages that grading writes: feedback for each student, and a report for the instructor."""
