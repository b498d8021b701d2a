"""Adapters for nbgrader, Gradescope and CI services."""
