"""The times in a Moodle worksheet, which are written out in the teacher's language."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache

from babel import Locale

from convgrader.classroom.dates import parse_time

_LANGUAGES = "en de es fr pt it nl ca pl cs sk sv da nb fi tr ru uk el ro hr sl id"
_DAY_YEAR_TIME = re.compile(
    r"\D*(\d\d?)\D+(\d{4})\D+(\d\d?)[:.](\d\d)\s*(am|pm)?\D*", re.IGNORECASE
)
_YEAR_MONTH_DAY_TIME = re.compile(r"(\d{4})\s*年\s*(\d\d?)\s*月\s*(\d\d?)\s*日\D*(\d\d:\d\d)")


def parse_moodle_time(text: str) -> datetime | None:
    """Read "Montag, 5. Oktober 2026, 23:59", or a time that a spreadsheet has rewritten."""
    with suppress(ValueError):
        if found := _DAY_YEAR_TIME.fullmatch(text):
            day, year, hour, minute, half = found.groups("")
            if month := _month(text.casefold(), int(year), int(day)):
                return parse_time(f"{year}-{month}-{day} {hour}:{minute} {half}")
        if found := _YEAR_MONTH_DAY_TIME.fullmatch(text.strip()):
            return parse_time("{}-{}-{} {}".format(*found.groups()))
        # With no time of day, lateness would be a guess.
        if ":" in text:
            return parse_time(text)
    return None


def _month(text: str, year: int, day: int) -> int | None:
    words = set(re.findall(r"[^\W\d]+(?:-\w+)?", text))
    for language in _LANGUAGES.split():
        months, weekdays = _names(language)
        for month in (months[word] for word in words if word in months):
            # The weekday settles the language: listopad is October in one and November in another.
            with suppress(ValueError):
                if datetime(year, month, day).weekday() in map(weekdays.get, words):
                    return month
    return None


@cache
def _names(language: str) -> tuple[dict[str, int], dict[str, int]]:
    locale = Locale(language)
    months, weekdays = (
        {
            name.casefold(): number
            for context in ("format", "stand-alone")
            for number, name in names[context]["wide"].items()
        }
        for names in (locale.months, locale.days)
    )
    return months, weekdays
