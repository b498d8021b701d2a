"""Times as an LMS writes them, in its user's language. One that is in doubt is not read."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from convgrader.classroom.dates import parse_time

_DOTTED_CLOCK = re.compile(r"(\s\d\d?)\.(?=\d\d\D*$)")
_HALF_OF_DAY = re.compile(r"(?i)(?<=\d)\s*([ap])\.?\s*m\b\.?")


def parse_local_time(text: str) -> datetime | None:
    """Read "Montag, 5. Oktober 2026, 23:59", or a time that a spreadsheet has rewritten."""
    text = _DOTTED_CLOCK.sub(r"\1:", re.sub(r"\(.*?\)", " ", text[:100]))
    text = _HALF_OF_DAY.sub(r" \1m", text).strip()
    if not re.search(r"20\d\d.*\d:\d\d", text):
        return None  # with another calendar's year, or no time of day, lateness would be a guess
    # Other languages are slow to read, so a class's times are read once for each hour.
    minutes = re.search(r"(?<=\d:)[0-5]\d", text)
    if not minutes:
        return _parsed(text)
    hour = _parsed(f"{text[: minutes.start()]}00{text[minutes.end() :]}")
    return hour and hour.replace(minute=int(minutes[0]))


@lru_cache(maxsize=4096)
def _parsed(text: str) -> datetime | None:
    with suppress(ValueError):
        return parse_time(re.sub(r"[年月]\s*(?=\d)", "-", text).replace("日", " "))
    import dateparser

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}
    orders = ["YMD"] if text[:4].isdigit() else ["DMY", "MDY"]
    time, *others = {dateparser.parse(text, settings=settings | {"DATE_ORDER": o}) for o in orders}
    return None if others or (time and time.tzinfo) else time  # a zone that is left is a vague one
