"""What people read. Each message is a line of a `.txt` file here, and no logic reads one."""

import pkgutil
import re
from collections.abc import Iterable, Sequence

from ..records import Frame

CATALOGUES = ("students.txt", "staff.txt", "errors.txt")
_ENTRY = re.compile(r"^([\w.-]+)(?:\((.*?)\))? = (.*?)\r?$", re.MULTILINE)
_MOST_LISTED = 20
_HARMLESS = "\n\t\u200c\u200d"  # the joiners are part of Persian and Indic spelling, and of emoji
_INVISIBLE = re.compile("[\r\xad\u200b\u200e\u200f\u2060\ufeff]")

# They are read now, since a confined child cannot open these files.
MESSAGES: dict[str, tuple[list[str], str]] = {
    key: (parameters.split(", "), text)
    for name in CATALOGUES
    for key, parameters, text in _ENTRY.findall((pkgutil.get_data(__name__, name) or b"").decode())
}


def say(key: str, *values: object) -> str:
    """The entry `key(a, b) = text`, filled in. Where `count` is 1, any `key.one` is taken."""
    named = dict(zip(MESSAGES[key][0], values))
    is_singular = named.get("count") == 1 and f"{key}.one" in MESSAGES
    return MESSAGES[f"{key}.one" if is_singular else key][1].format(**named)


def printable(text: str) -> str:
    """Spell out the characters that could steer a terminal, reorder text or break an encoder."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in text)


def prose(text: str) -> str:
    """What a person typed, without the special spaces and marks that editors put into it."""
    return printable(re.sub(r"[^\S\n\t]", " ", _INVISIBLE.sub("", text)))


def points(score: float | None, maximum: float) -> str:
    return f"{'?' if score is None else f'{round(score, 2):g}'} / {round(maximum, 2):g}"


def joined(names: Iterable[str]) -> str:
    return f" {say('and')} ".join(names)


def listed(names: Sequence[str]) -> str:
    """Short enough for one line."""
    shown, more = ", ".join(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return say("names-and-more", shown, more) if more > 0 else shown


def where(at: Frame) -> str:
    return say("place", at.place, at.line)
