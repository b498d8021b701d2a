"""Laying out text in columns, where a Chinese character takes two."""

import re
import textwrap
import unicodedata

_WIDE = "\u2e80-\u9fff\u3000-\u303f\uff00-\uffef"
_CLOSING = "\u3001\u3002\u300b\u300d\u3011\u201d\uff01\uff09\uff0c\uff1a\uff1b\uff1f"
_OPENING = "\u300a\u300c\u3010\u201c\uff08"
# Chinese has no spaces. A line may end after any character, but no closing mark may start one.
UNBREAKABLE = re.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[{_CLOSING}]*|\S")
_HAS_WIDE = re.compile(f"[{_WIDE}]")


def width_of(text: str) -> int:
    """Return how many columns a terminal gives the text."""
    if text.isascii():
        return len(text)
    visible = [each for each in text if not unicodedata.combining(each)]
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


def padded(text: str, width: int) -> str:
    """Return the text with spaces after it, up to that many columns."""
    return text + " " * (width - width_of(text))


def wrapped(text: str, width: int) -> list[str]:
    """Return the lines of a paragraph, each of at most that many columns where that can be."""
    if not _HAS_WIDE.search(text):
        return textwrap.wrap(text, width, break_on_hyphens=False)
    lines, end = [""], 0
    for piece in UNBREAKABLE.finditer(text):
        gap = " " if lines[-1] and piece.start() > end else ""
        longer = lines[-1] + gap + piece[0]
        if lines[-1] and width_of(longer) > width:
            lines.append(piece[0])
        else:
            lines[-1] = longer
        end = piece.end()
    return lines


def spaced(pieces: list[str]) -> str:
    """Return the sentences in a row. A full-width mark brings its own space."""
    text = ""
    for piece in filter(None, pieces):
        is_closed = not text or text.removesuffix("</b>")[-1:] in _CLOSING
        text += piece if is_closed else f" {piece}"
    return text
