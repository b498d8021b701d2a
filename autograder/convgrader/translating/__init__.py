"""Translating a course's text, and the gettext catalogues that hold the translations."""
