"""The `convgrader` command."""
