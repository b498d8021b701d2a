"""From what a student handed in to the statements that will be run."""
