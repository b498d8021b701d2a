"""Reading the answer that a student typed."""

import re
import unicodedata

import numpy as np

from ..errors import WordedError
from .problem import Numbers

_MOST_NUMBERS = 100


class NotAnAnswer(WordedError):
    """What was typed is no number, row or table of numbers."""


def read_answer(typed: object) -> Numbers:
    """Return the numbers, without any axis of length 1. One that is left open is NaN."""
    rows = _rows_in(typed) if isinstance(typed, str) else typed
    try:
        numbers = np.asarray(rows, dtype=float).squeeze()
    except (TypeError, ValueError, OverflowError):
        raise NotAnAnswer(
            "practice.uneven" if _is_uneven(rows) else "practice.no-numbers"
        ) from None
    if not numbers.size or numbers.ndim > 2:
        raise NotAnAnswer("practice.no-numbers")
    if numbers.size > _MOST_NUMBERS:
        raise NotAnAnswer("practice.too-many", _MOST_NUMBERS)
    return numbers


def _rows_in(text: str) -> list[list[str]]:
    """Return the words of each row, in a text such as "1 2; 3 4" or "[[1, 2], [3, 4]]"."""
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    rows = [re.findall(r"[^\s,(\[]+", row) for row in re.split(r"[;\n\])]", text)]
    return [row for row in rows if row]


def _is_uneven(rows: object) -> bool:
    if not isinstance(rows, (list, tuple)):
        return False
    return len({len(row) if isinstance(row, (list, tuple)) else None for row in rows}) > 1
