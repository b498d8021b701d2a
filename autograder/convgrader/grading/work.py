"""One submission's files, read once, with their fingerprint and their seed."""

import hashlib
import re
import sys
from functools import cache

import numpy as np

from convgrader.course.layout import PACKAGE
from convgrader.files import short_digest
from convgrader.grading.written_answer import may_hold_an_answer
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
from convgrader.intake.watchdog import reading_limits
from convgrader.reading.files import Files
from convgrader.reading.syntax import without_prose
from convgrader.records import Rules

_FIRST_WORD = re.compile(r"(?s)\bdef (\w++).{0,999}?\)(?: ?->[^:]{0,99})? ?:\s*(\S+)")
_BLANK = ("raise", "pass", "...")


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
        self._files, self._failure, self._exercises = Files(), None, rules.exercises
        try:
            with reading_limits():
                self._files = read_files(submission, rules)
        except Exception as error:
            self._failure = error
        files = self._files
        # nbgrader's time stamp is a text file too, and must not look like changed work.
        prose = {n: t for n, t in files.prose.items() if may_hold_an_answer(n, t)}
        others = files.problems, self._failure, prose, files.attachments
        digest.update(ascii((files.documents, others)).encode())
        for name, data in files.data.items():
            digest.update(ascii((name, len(data))).encode() + data)
        self.fingerprint = digest.hexdigest()
        sides = [side for each in files.documents for side in (each, each.other_side) if side]
        code = ascii((rules.assignment, sorted(s.code for s in sides), sorted(files.data.values())))
        texts = sorted([cell.text for cell in side.cells] for side in sides)
        self.digest = short_digest((texts, prose, files.attachments))  # what a person would read
        self.seed = int.from_bytes(hashlib.sha256(code.encode()).digest()[:4], "big")

    @property
    def readable(self) -> Files:
        return self._files

    @property
    def attempts(self) -> int:
        """How many exercises it seems to answer. Only running the code can tell for certain."""
        code = without_prose("\n".join(each.code for each in self._files.documents))
        begun = {found[1] for found in _FIRST_WORD.finditer(code) if found[2] not in _BLANK}
        return len(begun.intersection(self._exercises))

    def files(self) -> Files:
        """Raises what reading them raised."""
        if self._failure:
            raise self._failure
        return self._files
