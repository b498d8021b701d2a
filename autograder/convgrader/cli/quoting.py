"""Commands that are printed for staff to paste into their shell."""

import shlex
import sys
from pathlib import PurePath


def quoted(word: str | PurePath) -> str:
    """Return the word as this system's shells take it."""
    text = word.as_posix() if isinstance(word, PurePath) else word
    if sys.platform == "win32" and shlex.quote(text) != text:
        return f'"{text}"'  # cmd knows no single quotes
    return shlex.quote(text)
