"""Outputs about a whole submission or class. Each is a pure function of Results."""
