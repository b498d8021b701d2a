"""Reading and validating a course: `assignments/` and `solutions/`."""
