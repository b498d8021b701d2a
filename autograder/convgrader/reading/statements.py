"""A document's top-level statements, from outlines that a child process makes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ..records import Frame
from ..wording import Message, message, quoted_line
from .documents import Cell, Unreadable
from .outline import Outline, unparsed_outline
from .syntax import Unparsed

MOST_STATEMENTS = 10_000
_LONGEST_PIECE = 100_000  # characters; parsing can take 1,000 bytes for each
_SHORT_CELL = 2000
_MOST_REMEMBERED = 512
_PIECE_START = re.compile(r"^(?=(?:def|class|import) |from \S+ import |@\w|\w+ *=[^=])", re.M)

Outliner = Callable[[Sequence[Cell]], list["list[Outline] | Message"]]
"""For each cell, its outlines, or the reason why it could not be parsed within the limits."""


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    number: int  # among the statements of its cell
    outline: Outline

    @property
    def text(self) -> str:
        start = self.cell.first_line
        return _stretch(self.cell.text, self.outline.first - start, self.outline.last - start + 1)

    @property
    def at(self) -> Frame:
        """Where it starts; for one that Python cannot read, where the error is."""
        line = self.outline.error_line or self.outline.first
        index = line - self.cell.first_line
        code = "".join(lines_of(self.cell.text)[index : index + 1])
        return Frame(self.cell.place, line, code=quoted_line(code.strip()))


@lru_cache(maxsize=4)
def lines_of(text: str) -> list[str]:
    return text.split("\n")


@lru_cache(maxsize=256)  # many statements may share one line
def _stretch(text: str, start: int, end: int) -> str:
    return "\n".join(lines_of(text)[start:end]).rstrip()


class StatementReader:
    def __init__(self) -> None:
        # Most cells are the handout's own, and the same for the whole class.
        self._remembered: dict[str, list[Outline]] = {}

    def read(self, cells: Sequence[Cell], outliner: Outliner) -> list[Statement]:
        code = [cell for cell in cells if cell.is_code]
        pieces = [piece for cell in code for piece in _pieces(cell, _LONGEST_PIECE)]
        outlines = self._outlines(pieces, outliner)
        # What stopped the parser costs only the definition that it stands in.
        finer = {p: list(_pieces(p, 0)) for p in pieces if isinstance(outlines[p], Message)}
        untried = [each for group in finer.values() for each in group if each not in outlines]
        outlines |= self._outlines(untried, outliner)
        statements: list[Statement] = []
        for piece in [each for whole in pieces for each in finer.get(whole, [whole])]:
            if isinstance(found := outlines[piece], Message):
                first = piece.first_line
                part = Unparsed(first, first + piece.text.count("\n"), 0, found)
                found = [unparsed_outline(part, piece.text)]
            statements += [Statement(piece, number, each) for number, each in enumerate(found)]
        if len(statements) > MOST_STATEMENTS:
            raise Unreadable("limit.statements", MOST_STATEMENTS)
        return statements

    def _outlines(
        self, cells: list[Cell], outliner: Outliner
    ) -> dict[Cell, list[Outline] | Message]:
        if len(cells) > MOST_STATEMENTS:
            raise Unreadable("limit.statements", MOST_STATEMENTS)
        found: dict[Cell, list[Outline] | Message] = {}
        for cell in cells:
            if len(cell.text) > _LONGEST_PIECE:
                found[cell] = message("limit.piece", _LONGEST_PIECE)
            elif cell.first_line == 1 and cell.text in self._remembered:
                found[cell] = self._remembered[cell.text]
        # If the time runs out, it is the longest that go unread.
        new = sorted((cell for cell in cells if cell not in found), key=lambda c: len(c.text))
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered.clear()
        for cell, outlines in zip(new, outliner(new), strict=True):
            found[cell] = outlines
            if cell.first_line == 1 and len(cell.text) < _SHORT_CELL and isinstance(outlines, list):
                self._remembered[cell.text] = outlines
        return found


def _pieces(cell: Cell, length: int) -> Iterator[Cell]:
    """Yield the cell in pieces of up to `length` characters, cut only between statements."""
    if len(cell.text) <= length or cell.text.lstrip().startswith("%%writefile"):
        yield cell
        return
    piece: list[str] = []
    size, line = 0, cell.first_line
    for stretch in _PIECE_START.split(cell.text):
        if size and size + len(stretch) > length and not piece[-1].startswith("@"):
            yield replace(cell, text=(text := "".join(piece)), first_line=line)
            piece, size, line = [], 0, line + text.count("\n")
        piece.append(stretch)
        size += len(stretch)
    yield replace(cell, text="".join(piece), first_line=line)
