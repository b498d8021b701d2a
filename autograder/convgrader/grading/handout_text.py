"""The course's own words, for telling a student's prose from them."""

import re

from convgrader.course.assignment import Assignment
from convgrader.course.script import script_skeleton
from convgrader.course.starter import starter_readme
from convgrader.course.worksheet import known_cells, languages_of
from convgrader.wording import say, speaking
from convgrader.wording.width import UNBREAKABLE

_FEWEST_LETTERS = 12  # in a line that no student would write the same by chance
# Of letters in UTF-8, which makes it about six words of English or nine Chinese characters.
_BYTES_IN_A_SENTENCE = 25


class HandoutText:
    def __init__(self, assignment: Assignment) -> None:
        cells, self.question = known_cells(assignment), assignment.question
        self.code_cells = {cell.source for cell in cells if cell.is_code}
        texts, readmes, stubs = [cell.source for cell in cells], [], []
        for language in languages_of(assignment):
            with speaking(language):
                texts += [script_skeleton(assignment), say("stub.code")]
                readmes.append(starter_readme(assignment))
                stubs.append(re.escape(say("stub.text")))
        self._readmes = [letters(each) for each in readmes]
        self.placeholder = re.compile("|".join(stubs), re.IGNORECASE)
        # Staff try the grader on their own solutions, whose comments are no student's words.
        solutions = [assignment.hidden / "reference.py", *assignment.hidden.glob("samples/**/*.py")]
        texts += [path.read_text("utf-8-sig", "replace") for path in solutions]
        self._lines = {line.strip() for text in texts for line in text.split("\n")}
        self._letters = letters("".join(texts))
        questions = [cell.source for cell in cells if cell.kind == "question"]
        self._asked = re.compile("|".join(map(_wrapped_anyhow, questions)))

    def without_the_question(self, text: str) -> str:
        return self.tidied(self._asked.sub("", text))

    def below_the_question(self, text: str) -> str:
        """Return what follows the question in `text`, or nothing if the question is not there."""
        asked = self._asked.search(text)
        return self.tidied(text[asked.end() :]) if asked else ""

    def without(self, text: str) -> str:
        """Return `text`, less the lines that are the course's word for word."""
        lines = self.without_the_question(text).split("\n")
        if letters("".join(lines)) in self._readmes:
            return ""
        return self.tidied("\n".join(line for line in lines if not self._is_ours(line)))

    def tidied(self, text: str) -> str:
        """Return `text` without the placeholder, or nothing if only layout and dots are left."""
        text = self.placeholder.sub("", text).strip()
        return text if re.search(r"""[^\s#*_\-.…:'"`>|\\()\[\]\u200b\ufeff]""", text) else ""

    def _is_ours(self, line: str) -> bool:
        if line.strip() in self._lines:
            return bool(line.strip())
        own = letters(line)  # an editor may have wrapped the text anew
        is_telling = len(own) >= _FEWEST_LETTERS or is_a_sentence(line)
        return is_telling and (own in self._letters or own in "".join(self._readmes))


def letters(text: str) -> str:
    """Return the letters alone, since editors change layout and staff change points."""
    return re.sub(r"[\W\d_]+", "", text)


def is_a_sentence(text: str) -> bool:
    if text.isascii() and " " not in text:
        return False  # a path or a name
    return len(letters(text).encode(errors="replace")) >= _BYTES_IN_A_SENTENCE


def _wrapped_anyhow(text: str) -> str:
    """Return a pattern for the text, wherever its lines end, and also as a comment."""
    return r"[\s#]*".join(map(re.escape, UNBREAKABLE.findall(text.replace("#", " "))))
