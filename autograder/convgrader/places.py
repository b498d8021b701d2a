"""Where a piece of code stands: in a file, or in a cell.

A place is a key, the same in every language. Python also takes it for the name of the code's file.
"""

import re

from .records import Frame
from .wording import Message, Text, message

HANDOUT = "the handout"
_CELL = re.compile(r"(?:(?P<file>.+), )?cell (?P<number>\d{1,9})")
_RUN_CELL = re.compile(r"cell \[(\d{1,9})\]")
_GIVEN = re.compile(r"given code (\d{1,9})")
YOUR_CELL = "your cell"

NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|ipython-input|xpython_\d+")
"""Matches the name of the file that a kernel makes up for a cell."""


def cell_place(number: int) -> str:
    """Return the place of a cell, by its position from the top of the notebook."""
    return f"cell {number}"


def run_cell_place(number: int) -> str:
    """Return the place of a cell, by the number under which a kernel ran it."""
    return f"cell [{number}]"


def given_place(number: int) -> str:
    return f"given code {number}"


def file_of(place: str) -> str:
    """Return the file that a place in a student's code names. The graded notebook's name none."""
    cell = _CELL.fullmatch(place)
    return (cell["file"] or "") if cell else place


def place_in_words(place: str) -> Text:
    if cell := _CELL.fullmatch(place):
        if cell["file"]:
            return message("place.cell-of", cell["file"], int(cell["number"]))
        return message("place.cell", int(cell["number"]))
    if cell := _RUN_CELL.fullmatch(place):
        return message("place.run-cell", int(cell[1]))
    if _GIVEN.fullmatch(place) or place == HANDOUT:
        return message("place.handout")
    return message("place.your-cell") if place == YOUR_CELL else place


def where(at: Frame) -> Message:
    return message("place", place_in_words(at.place), at.line)
