"""The course's own words, for telling a student's prose from them."""

import re

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.script import script_skeleton
from convgrader.course.worksheet import NO_ANSWER, worksheet

_FEWEST_LETTERS = 12  # in a line that no student would write the same by chance
_STARTER_README = PACKAGE / "platforms" / "templates" / "starter-readme.md"


class HandoutText:
    def __init__(self, assignment: Assignment) -> None:
        cells, self.question = list(worksheet(assignment)), assignment.question
        self.code_cells = {cell.source for cell in cells if cell.is_code}
        readme = _STARTER_README.read_text("utf-8").replace("@ID@", assignment.id)
        self._readme = letters(readme.replace("@TITLE@", assignment.spec.title))
        texts = [*(cell.source for cell in cells), script_skeleton(assignment)]
        # Staff try the grader on their own solutions, whose comments are no student's words.
        solutions = [assignment.hidden / "reference.py", *assignment.hidden.glob("samples/**/*.py")]
        texts += [path.read_text("utf-8-sig", "replace") for path in solutions]
        self._lines = {line.strip() for text in texts for line in text.split("\n")}
        self._letters = letters("".join(texts))
        words = map(re.escape, self.question.replace("#", " ").split())
        self._asked = re.compile(r"[\s#]+".join(words))

    def without_the_question(self, text: str) -> str:
        return tidied(self._asked.sub("", text))

    def below_the_question(self, text: str) -> str:
        """Return what follows the question in `text`, or nothing if the question is not there."""
        asked = self._asked.search(text)
        return tidied(text[asked.end() :]) if asked else ""

    def without(self, text: str) -> str:
        """Return `text`, less the lines that are the course's word for word."""
        lines = self.without_the_question(text).split("\n")
        if letters("".join(lines)) == self._readme:
            return ""
        return tidied("\n".join(line for line in lines if not self._is_ours(line)))

    def _is_ours(self, line: str) -> bool:
        if line.strip() in self._lines:
            return bool(line.strip())
        own = letters(line)  # an editor may have wrapped the text anew
        return len(own) >= _FEWEST_LETTERS and (own in self._letters or own in self._readme)


def letters(text: str) -> str:
    """Return the letters alone, since editors change layout and staff change points."""
    return re.sub(r"[\W\d_]+", "", text)


def tidied(text: str) -> str:
    """Return `text` without the placeholder, or nothing if only layout and dots are left."""
    text = re.sub(f"(?i){NO_ANSWER}", "", text).strip()
    return text if re.search(r"""[^\s#*_\-.…:'"`>|\\()\[\]\u200b\ufeff]""", text) else ""
