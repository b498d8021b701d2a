"""Finding the answer to the written question, and none of the handout's text with it."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from convgrader.course.assignment import Assignment
from convgrader.course.seals import SEAL, beside_the_sealed
from convgrader.course.worksheet import NO_ANSWER
from convgrader.grading.handout_text import HandoutText, tidied
from convgrader.grading.passages import Passage, is_prose, passages_of
from convgrader.reading.documents import Document
from convgrader.reading.files import Files
from convgrader.wording import printable, prose, say

_HEADED = re.compile(r"(?im)^\W{0,9}((my|written) )?((?P<answer>answer|response)|question)\b")
_RELEASED_ID = re.compile(r"cell-(\d{1,4})")
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\](\(attachment:[^)\n]{0,200})?\)")
_FEWEST_WORDS_IN_A_REMARK = 20
_MOST_PASSAGES = 2000
_LONGEST_TEXT = 100_000


class Written(NamedTuple):
    answer: str | None  # None where only a person can tell whether there is one
    look_in: tuple[str, ...] = ()  # the files in which it may then be


class _Piece(NamedTuple):
    text: str
    is_in_place: bool  # it follows the question
    is_certain: bool = True  # it cannot be from an earlier handout


class AnswerFinder:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._given = assignment.id, assignment.spec.files
        self._handout = HandoutText(assignment)

    def find(self, files: Files, graded: Document | None) -> Written:
        if not self._handout.question:
            return Written("")
        found: dict[str, str] = {}
        look_in = [name for name in files.attachments if name not in self._given]
        for document in sorted(files.documents, key=lambda each: each is not graded):
            if document is graded or not document.stamp or document.stamp[1] == self._assignment:
                pieces = sorted(self._in_document(document), key=lambda each: not each.is_in_place)
                text = "\n\n".join(dict.fromkeys(each.text for each in pieces if each.is_certain))
                picture = say("answer.picture", document.name).replace("\\", "/")
                found.setdefault(_PICTURE.sub(picture, text), document.name)
                look_in += [document.name] * (not all(each.is_certain for each in pieces))
        for name, text in files.prose.items():
            found.setdefault("" if name in self._given else self._in_file(name, text), name)
        found.pop("", None)
        if not found:
            return Written(None if look_in else "", tuple(map(printable, look_in)))
        texts = [say("answer.from", n, t) if len(found) > 1 else t for t, n in found.items()]
        return Written(prose("\n\n".join(texts)[:_LONGEST_TEXT]))

    def _in_file(self, name: str, text: str) -> str:
        if name.lower().endswith(".html"):
            text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", text)))
        if PurePosixPath(name).stem.lower() in ("readme", "license", "licence", "handout"):
            text = text[headed.start() :] if (headed := _HEADED.search(text)) else ""
        return self._handout.without(text) if may_hold_an_answer(name, text) else ""

    def _in_document(self, document: Document) -> Iterator[_Piece]:
        whole = passages_of(document, self._handout.code_cells)
        split = (each for passage in whole for each in _split_at_seals(passage))
        passages = list(islice(split, _MOST_PASSAGES))
        if document.stamp and not any(SEAL.search(each.text) for each in passages):
            return self._in_an_unsealed_release(passages)
        if not document.stamp and passages and not _HEADED.match(passages[0].text):
            del passages[: passages[0].kind == "remark"]  # a script's own title
        return self._outside_the_seals(passages)

    def _outside_the_seals(self, passages: Sequence[Passage]) -> Iterator[_Piece]:
        """All that is not sealed is the student's own."""
        is_in_place = False
        for passage in passages:
            if seal := SEAL.search(passage.text):
                is_question, text = seal["kind"] == "question", passage.text[: seal.start()]
                if (beside := beside_the_sealed(text[:_LONGEST_TEXT], seal["checksum"])) is None:
                    beside = self._handout.without(text) if is_question else ""
                if tidied(beside) and (is_in_place or is_question or is_prose(beside)):
                    yield _Piece(tidied(beside), is_in_place or is_question)
                is_in_place = is_question
            else:
                is_in_place = _stays_in_place(passage, is_in_place)
                is_in_place |= passage.kind != "aside" and self._handout.is_the_question(
                    passage.text
                )
                yield from self._piece(passage, is_in_place)

    def _in_an_unsealed_release(self, passages: Sequence[Passage]) -> Iterator[_Piece]:
        """The handout may have changed since. Its cells are known by their ids, or their looks."""
        question, is_in_place = self._question_among(passages), False
        asked_in = None if question is None else _number(passages[question])
        has_ids = any(_number(each) is not None for each in passages)
        for at, passage in enumerate(passages):
            if asked_in is not None and _number(passage) == asked_in + 1:
                passage = replace(passage, kind="slot")
            is_in_place = at == question or _stays_in_place(passage, is_in_place)
            if at == question:
                below = self._handout.below_the_question(passage.text)
                yield from [_Piece(below, True)] * bool(below)
            elif passage.kind != "slot" and self._looks_released(passage):
                is_in_place = False
            else:
                for each in self._piece(passage, is_in_place):
                    is_certain = has_ids or is_in_place or _is_called_an_answer(each.text)
                    yield each._replace(is_certain=is_certain)

    def _question_among(self, passages: Sequence[Passage]) -> int | None:
        """By its words or heading, or else by the slot that follows it."""
        for at, each in enumerate(passages):
            if each.kind != "slot" and self._handout.is_the_question(each.text):
                return at
        slots = (at for at, p in enumerate(passages) if p.kind == "slot" or NO_ANSWER in p.text)
        before = list(enumerate(passages[: next(slots, 0)]))
        released = [at for at, each in before if each.kind == "text" and _number(each) is not None]
        after_code = [at + 1 for at, each in before[:-1] if each.kind == "code"]
        return max(released or after_code, default=None)

    def _looks_released(self, passage: Passage) -> bool:
        is_new_section = passage.text.startswith("#") and not _is_called_an_answer(passage.text)
        is_numbered = _number(passage) is not None
        return is_numbered or is_new_section or self._handout.is_like_the_rest(passage.text)

    def _piece(self, passage: Passage, is_in_place: bool) -> Iterator[_Piece]:
        """Away from the question, most prose in code is about the code."""
        if not (text := self._handout.without(passage.text)):
            return
        is_long = is_prose(text) and len(text.split()) >= _FEWEST_WORDS_IN_A_REMARK
        is_headed, is_apt = bool(_HEADED.match(text)), self._handout.is_on_the_question(text)
        is_in_released_code = passage.kind == "remark" and _number(passage) is not None
        if passage.kind == "aside" or (is_in_released_code and not (is_in_place or is_headed)):
            is_one = is_apt or (is_headed and is_long)
        else:
            is_own = is_prose(text) or _PICTURE.search(text) if passage.kind == "text" else is_long
            is_one = bool(is_in_place or is_apt or is_own or (is_headed and len(text.split()) > 2))
        yield from [_Piece(text, is_in_place)] * is_one


def may_hold_an_answer(name: str, text: str) -> bool:
    return is_prose(text) or "answer" in name.lower() or name.lower().endswith(".html")


def _stays_in_place(passage: Passage, is_in_place: bool) -> bool:
    return passage.kind == "slot" or (is_in_place and passage.kind not in ("code", "aside"))


def _is_called_an_answer(text: str) -> bool:
    return bool((headed := _HEADED.match(text)) and headed["answer"])


def _split_at_seals(passage: Passage) -> Iterator[Passage]:
    """An export joins neighbouring text cells, and a student may type below a seal."""
    start = 0
    for seal in SEAL.finditer(passage.text):
        yield replace(passage, kind="text", text=passage.text[start : seal.end()])
        start = seal.end()
    if not start:
        yield passage
    elif rest := passage.text[start:].strip():
        yield Passage("text", rest)


def _number(passage: Passage) -> int | None:
    """Its place in the notebook as that was released, if it was part of it."""
    found = _RELEASED_ID.fullmatch(passage.label)
    return int(found[1]) if found else None
