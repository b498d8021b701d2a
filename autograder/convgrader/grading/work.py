"""One submission's files, read once: their fingerprint, their seed, and what the student wrote."""

import hashlib
import re
import sys
from functools import cache

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.worksheet import NO_ANSWER, WRITTEN_ANSWER, worksheet
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
from convgrader.intake.watchdog import reading_limits
from convgrader.reading.documents import Cell, Document
from convgrader.reading.files import Files
from convgrader.records import Rules
from convgrader.wording import printable

_IN_A_SCRIPT = re.compile(rf"^{WRITTEN_ANSWER} *= *\w?(\"\"\"|'''|\"|')(.*?)\1", re.M | re.S)
_LONGEST_TEXT = 100_000


@cache
def _grader_version() -> str:
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__}".encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("wording/*.txt")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class Work:
    def __init__(self, submission: Submission, rules: Rules, conditions: object) -> None:
        """`conditions` are all else that a score depends on. Names, dates and paths are not."""
        digest = hashlib.sha256(ascii((_grader_version(), conditions)).encode())
        self._files, self._failure = Files(), None
        try:
            with reading_limits():
                self._files = read_files(submission, rules)
        except Exception as error:
            self._failure = error
        files = self._files
        digest.update(ascii((files.documents, files.problems, self._failure)).encode())
        for name, data in files.data.items():
            digest.update(ascii((name, len(data))).encode() + data)
        self.fingerprint = digest.hexdigest()
        sides = [side for each in files.documents for side in (each, each.other_side) if side]
        code = ascii((rules.assignment, sorted(s.code for s in sides), sorted(files.data.values())))
        self.seed = int.from_bytes(hashlib.sha256(code.encode()).digest()[:4], "big")

    def files(self) -> Files:
        """Raises what reading them raised."""
        if self._failure:
            raise self._failure
        return self._files


class OwnText:
    """Tells what a student wrote from what the handout gave them."""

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
