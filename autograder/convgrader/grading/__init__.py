"""One submission through the five steps, under pytest. Start at `grader.py`."""
