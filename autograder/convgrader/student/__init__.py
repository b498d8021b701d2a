"""The self-check: the five steps on the student's own machine, on the public cases."""
