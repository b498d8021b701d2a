"""Comparing, diagnosing and rendering. Students receive this package, so it needs NumPy alone."""
