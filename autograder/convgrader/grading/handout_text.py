"""The handout's present text, for telling a student's prose from it."""

import re

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import NO_ANSWER, worksheet
from convgrader.wording import say

_LONGEST_TEXT = 100_000
_FEWEST_KEY_WORDS = 3


class HandoutText:
    def __init__(self, assignment: Assignment) -> None:
        cells, self.question = list(worksheet(assignment)), assignment.question
        prose = "\n".join(cell.source for cell in cells if cell.kind in ("text", "rubric"))
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        self.code_cells = {cell.source for cell in cells if cell.is_code}
        self._other_lines, self._other_phrases = _lines(prose), _phrases(prose)
        self._lines = self._other_lines | _lines(self.question) | _lines(code)
        self._asked_phrases = _phrases(self.question)
        self._key_words = _long_words(self.question) - _long_words(code)
        self._rubric = _gist(say("script.rubric", 0, "\0").partition("\0")[0])
        words = map(re.escape, self.question.replace("#", " ").split())
        self._asked = re.compile(r"[\s#]+".join(words))

    def without(self, text: str) -> str:
        """`text`, less what is the handout's word for word."""
        if _gist(text[:200]).startswith(self._rubric):
            return ""
        lines = self._asked.sub("", text).split("\n")
        return tidied("\n".join(line for line in lines if _gist(line) not in self._lines))

    def below_the_question(self, text: str) -> str:
        """Nothing if the question differs, for then the rest may be an earlier one's end."""
        asked = self._asked.search(text)
        return tidied(text[asked.end() :].partition("\n")[2]) if asked else ""

    def is_the_question(self, text: str) -> bool:
        headings = {_gist(each.strip().partition("\n")[0]) for each in (text, self.question)}
        return len(headings) == 1 or _share(self._asked_phrases, _phrases(text)) > 0.5

    def is_like_the_rest(self, text: str) -> bool:
        is_alike = _share(_phrases(text), self._other_phrases) > 0.5
        return is_alike or bool(_lines(text) & self._other_lines)

    def is_on_the_question(self, text: str) -> bool:
        """It uses words that the question has, and the handout's code has not."""
        return len(_long_words(text) & self._key_words) >= _FEWEST_KEY_WORDS


def tidied(text: str) -> str:
    text = re.sub(f"(?i){NO_ANSWER}", "", text).strip()
    return text if re.search(r"\w", text) else ""


def _gist(line: str) -> str:
    """Without its numbers, since points may have changed after the release."""
    return re.sub(r"[\d.\s#]+", "", line)


def _lines(text: str) -> set[str]:
    """Those with words enough that no student would write the same by chance."""
    return {gist for line in text.split("\n") if len(gist := _gist(line)) > 11}


def _long_words(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"[^\W\d_]{5,}", text[:_LONGEST_TEXT].lower())}


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d_]+", text[:_LONGEST_TEXT])
    return set(zip(words, words[1:], words[2:]))


def _share(phrases: set[tuple[str, ...]], others: set[tuple[str, ...]]) -> float:
    return len(phrases & others) / max(len(phrases), 1)
