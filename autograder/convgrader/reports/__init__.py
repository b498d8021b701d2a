"""Outputs. Each is a pure function of Results."""
