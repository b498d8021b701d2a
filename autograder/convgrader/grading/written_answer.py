"""Finding the answer to the written question, in any language.

It is what stands in the answer's own place, else the student's other prose. Failing both, anything
that might be an answer is left to a person. Only a student who wrote nothing has a blank.
"""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from convgrader.course.assignment import Assignment
from convgrader.course.seals import SEAL, beside_the_sealed
from convgrader.course.set_up import SELF_CHECK_TEST
from convgrader.files import decoded, digest_of, short_digest
from convgrader.grading.handout_text import HandoutText, is_a_sentence, letters
from convgrader.grading.passages import Passage, passages_of
from convgrader.intake.work import Work, WorkFile
from convgrader.reading.documents import Document
from convgrader.wording import printable, prose

_RELEASED_ID = re.compile(r"cell-\d{1,4}")
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\](\(attachment:[^)\n]{0,200})?\)")
# It becomes part of the answer, and so of what a mark was given on. It is never reworded.
_PICTURE_MARK = "(a picture)"
_TEXT_FILE = re.compile(r"(\.(md|markdown|txt|tex|rst)|(^|/)(readme|(online)?text\.html))$", re.I)
_LONGEST_TEXT = 100_000


class Written(NamedTuple):
    answer: str | None  # None where only a person can tell whether there is one
    look_in: tuple[str, ...] = ()  # the files that may hold it, or more of it
    other_prose: str = ""  # the student's own, but no part of `answer`
    digest: str = ""  # of what a marker reads; empty where that may be any of the files


class _Piece(NamedTuple):
    # In the answer's place; other prose; a comment that stands alone; or just possibly an answer.
    place: Literal["own", "prose", "remark", "maybe"]
    text: str
    file: str


class AnswerFinder:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._given = assignment.id, assignment.spec.files
        self._handout = HandoutText(assignment)

    def find(self, work: Work, graded: Document | None) -> Written:
        if not self._handout.question:
            return Written("")
        pieces, attachments = list[_Piece](), list[WorkFile]()
        for document in sorted(work.readable.documents, key=lambda each: each is not graded):
            if document is graded or self._may_hold_it(document):
                pieces += self._in_document(document)
        for file in work.in_role("writing"):
            if file.name.rpartition("/")[2] in self._given or not file.size:
                continue
            if (text := text_of(file)) is None:
                attachments.append(file)
            else:
                pieces.append(_Piece("prose", self._handout.without(text), file.name))
        pieces = [each for each in pieces if each.text]
        chosen = [each for each in pieces if each.place == "own"]
        chosen = chosen or [each for each in pieces if each.place in ("prose", "remark")]
        others = [each for each in pieces if each not in chosen]
        other_prose = [each for each in others if each.place == "prose"]
        names = [each.file for each in (other_prose if chosen else others)]
        names += [each.name for each in attachments]
        look_in = tuple(map(printable, dict.fromkeys(names)))
        if not chosen:
            is_hidden = any(each.may_hide_answers for each in work.problems)
            return Written(None if look_in or is_hidden else "", look_in, _joined(others))
        # An answer may say no more than "see my PDF".
        seen = [*_joined(chosen).split(), *_joined(other_prose).split()]
        seen += [digest_of(each.content or str(each.size).encode()) for each in attachments]
        return Written(_joined(chosen), look_in, _joined(other_prose), short_digest(seen))

    def _may_hold_it(self, document: Document) -> bool:
        is_anothers = document.stamp and document.stamp[1] != self._assignment
        return not (is_anothers or document.name.endswith(SELF_CHECK_TEST))

    def _in_document(self, document: Document) -> Iterator[_Piece]:
        whole = passages_of(document, self._handout.code_cells)
        passages = [each for passage in whole for each in _split_at_seals(passage)]
        # Without seals, the words of an earlier handout cannot be told from the student's.
        is_unsealed = document.stamp and not any(SEAL.search(each.text) for each in passages)
        has_ids = any(_RELEASED_ID.fullmatch(each.label) for each in passages)
        is_in_place = False
        for passage in passages:
            if seal := SEAL.search(passage.text):
                is_question = seal["kind"] == "question"
                text = self._beside_the_seal(passage.text[: seal.start()], seal["checksum"])
                yield _Piece("own" if is_in_place or is_question else "prose", text, document.name)
                is_in_place = is_question
            elif passage.kind == "slot":
                is_in_place = True
                yield _Piece("own", self._handout.without_the_question(passage.text), document.name)
            elif is_unsealed and (below := self._handout.below_the_question(passage.text)):
                yield _Piece("own", below, document.name)
            elif is_unsealed and passage.kind == "text" and _RELEASED_ID.fullmatch(passage.label):
                is_in_place = False
            elif is_in_place and passage.kind in ("text", "remark"):
                yield _Piece("own", self._handout.without(passage.text), document.name)
            else:
                is_in_place = False
                piece = self._away_from_its_place(passage, document.name)
                is_stub = self._handout.placeholder.search(passage.text)
                is_doubtful = is_unsealed and not has_ids and not is_stub
                yield piece._replace(place="maybe") if is_doubtful else piece

    def _beside_the_seal(self, text: str, checksum: str) -> str:
        beside = beside_the_sealed(text[:_LONGEST_TEXT], checksum)
        return self._handout.without(text) if beside is None else self._handout.tidied(beside)

    def _away_from_its_place(self, passage: Passage, file: str) -> _Piece:
        if passage.kind == "code" or (passage.kind == "aside" and not is_a_sentence(passage.text)):
            return _Piece("maybe", "", file)
        text = self._handout.without(passage.text)
        if passage.kind == "text":
            return _Piece("prose", text, file)
        if passage.kind == "aside":
            return _Piece("maybe", text if is_a_sentence(text) else "", file)
        is_a_value = passage.kind == "variable" and not is_a_sentence(text)
        return _Piece("maybe" if is_a_value else "remark", text if letters(text) else "", file)


def text_of(file: WorkFile) -> str | None:
    """Return the text of a writing, or None if it is no plain text or is too long to quote."""
    if file.content is None or file.size > _LONGEST_TEXT or not _TEXT_FILE.search(file.name):
        return None
    text = decoded(file.content)
    if not file.name.lower().endswith(".html"):
        return text
    if re.search(r"(?i)<img\b", text):
        return None
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", text)))


def _joined(pieces: Sequence[_Piece]) -> str:
    """Return each different text once, under its file's name if there are several files."""
    by_file: dict[str, list[str]] = {}
    for text, file in {each.text: each.file for each in reversed(pieces)}.items():
        by_file.setdefault(file, []).insert(0, _PICTURE.sub(_PICTURE_MARK, text))
    texts = {file: "\n\n".join(own) for file, own in reversed(by_file.items())}
    named = [f"[{file}] {text}" if len(texts) > 1 else text for file, text in texts.items()]
    return prose("\n\n".join(named)[:_LONGEST_TEXT])


def _split_at_seals(passage: Passage) -> Iterator[Passage]:
    """Yield the passage in pieces, cut after each seal.

    An export joins neighbouring text cells, and a student may type below a seal.
    """
    start = 0
    for seal in SEAL.finditer(passage.text):
        yield Passage("text", passage.text[start : seal.end()], passage.label)
        start = seal.end()
    if not start:
        yield passage
    elif rest := passage.text[start:].strip():
        yield Passage("aside" if passage.kind == "aside" else "text", rest)
