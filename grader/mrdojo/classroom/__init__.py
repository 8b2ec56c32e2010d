"""Instructors: submissions in, grades out."""
