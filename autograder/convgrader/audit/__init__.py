"""Grading the grader."""
