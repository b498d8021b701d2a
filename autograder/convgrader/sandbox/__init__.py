"""Confining the child processes."""
