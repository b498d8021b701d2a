"""Telling the code and the written answer of a student from what the handout gave them."""

import re

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import NO_ANSWER, WRITTEN_ANSWER, worksheet
from convgrader.reading.documents import Cell, Document
from convgrader.wording import printable

_IN_A_SCRIPT = re.compile(rf"^{WRITTEN_ANSWER} *= *\w?(\"\"\"|'''|\"|')(.*?)\1", re.M | re.S)
_LONGEST_TEXT = 100_000


class OwnText:
    def __init__(self, assignment: Assignment) -> None:
        self._handout = {cell.source.strip() for cell in worksheet(assignment)}
        self._lines = {_gist(line) for cell in self._handout for line in cell.split("\n")} - {""}

    def _cells(self, document: Document) -> list[Cell]:
        return [cell for cell in document.cells if cell.text.strip() not in self._handout]

    def code(self, document: Document) -> dict[str, str]:
        return {cell.place: _kept(cell.text) for cell in self._cells(document) if cell.is_code}

    def written_answer(self, document: Document) -> str | None:
        if not document.is_notebook:
            found = _IN_A_SCRIPT.search(document.code)
            return found and _kept("" if found[2].strip() == NO_ANSWER else found[2].strip())
        # Cell ids get lost, so it is all the prose that is not the handout's.
        lines = "\n\n".join(c.text for c in self._cells(document) if not c.is_code).split("\n")
        return _kept("\n".join(line for line in lines if _gist(line) not in self._lines).strip())


def _kept(text: str) -> str:
    return printable(text[:_LONGEST_TEXT])


def _gist(line: str) -> str:
    """Without its numbers, since points may have changed after the release."""
    return re.sub(r"[\d.\s]+", "", line)
