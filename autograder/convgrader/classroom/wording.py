"""Lists of students, short enough for one line of a warning."""

from collections.abc import Sequence

_MOST_LISTED = 20


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
