"""What people read. Each message is a line of a `.txt` file here, and no logic reads one."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from .language import ENGLISH, Language, speaking, spoken
from .messages import (
    AXIS,
    CATALOGUES,
    FOR_STUDENTS,
    MESSAGES,
    Message,
    Text,
    list_in_words,
    message,
    say,
    series,
    translated,
    worded,
)
from .printing import printable, quoted_line

__all__ = [
    "AXIS",
    "CATALOGUES",
    "ENGLISH",
    "FOR_STUDENTS",
    "MESSAGES",
    "Language",
    "Message",
    "Text",
    "joined",
    "listed",
    "message",
    "moment",
    "points",
    "printable",
    "prose",
    "quoted_line",
    "say",
    "series",
    "show_time",
    "speaking",
    "spoken",
    "student_label",
    "translated",
    "worded",
]

_MOST_LISTED = 20
_INVISIBLE = re.compile("[\r\xad\u200b\u200e\u200f\u2060\ufeff]")


def prose(text: str) -> str:
    """Return what a person typed, without the special spaces and marks that editors put into it."""
    return printable(re.sub(r"[^\S\n\t]", " ", _INVISIBLE.sub("", text)))


def points(score: float | None, maximum: float) -> str:
    return f"{'?' if score is None else f'{round(score, 2):g}'} / {round(maximum, 2):g}"


def moment(time: datetime) -> Message:
    """Return a date and time, to be written as the reader's language writes them."""
    return message("moment", time.year, time.month, time.day, f"{time:%H:%M %Z}".strip())


def show_time(time: datetime) -> str:
    return str(moment(time))


def joined(names: Iterable[str]) -> str:
    """Return the names as a list in words, such as "a, b and c"."""
    return list_in_words(list(names))


def listed(names: Sequence[str]) -> str:
    """Return as many of the names as fit on one line."""
    shown, more = series(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return say("names-and-more", shown, more) if more > 0 else shown


def student_label(student: str, name: str) -> str:
    """Return how staff are told of a student: by their id, and their name if it is known."""
    return f"{student} ({name})" if name and name != student else student
