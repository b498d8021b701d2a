"""Feedback blocks as lines of text, each with a style that a terminal may colour."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from ..records import Grid
from ..wording import printable, say
from .blocks import Block, Checklist, Code, Folded, Grids, Heading, Paragraph

Style = Literal["plain", "urgent", "advice", "quiet", "passed", "failed", "code"]
Line = tuple[Style, str]


def render(blocks: Iterable[Block], width: int = 96) -> str:
    return "\n".join(text for _, text in lines(blocks, width)).strip("\n")


def lines(blocks: Iterable[Block], width: int, indent: str = "  ") -> Iterator[Line]:
    for block in _with_grids_joined(blocks, width - len(indent)):
        match block:
            case Heading(title, score, detail, good):
                yield "plain", ""
                yield "passed" if good else "failed", f"{title}: {score}, {detail}"
            case Paragraph(text, lead, tone):
                for line in textwrap.wrap(printable(f"{lead} {text}".strip()), width - len(indent)):
                    yield tone, indent + line
            case Code(text):
                yield from (("code", f"{indent}| {line}") for line in printable(text).split("\n"))
            case Grids(grids):
                yield from (("plain", indent + line) for line in _rows(grids, width - len(indent)))
            case Checklist(rows):
                for good, title, score, detail in rows:
                    line = f"{say('ok' if good else 'not-ok'):4} {score:>9}  {title}"
                    yield "plain", indent + (f"{line} ({detail})" if detail else line)
            case Folded(title, inner):
                yield "quiet", indent + title
                yield from lines(inner, width, indent + "  ")


def _with_grids_joined(blocks: Iterable[Block], width: int) -> list[Block]:
    """Inputs and outputs share a shelf where all of them fit on it."""
    joined: list[Block] = []
    for block in blocks:
        if joined and isinstance(block, Grids) and isinstance(previous := joined[-1], Grids):
            both = [*previous.grids, *block.grids]
            if sum(len(_box(grid)[0]) for grid in both) <= width:
                joined[-1] = Grids(both)
                continue
        joined.append(block)
    return joined


def _rows(grids: Sequence[Grid], width: int) -> Iterator[str]:
    """Set the grids side by side, as many as fit."""
    shelves: list[list[list[str]]] = [[]]
    for box in map(_box, grids):
        if shelves[-1] and sum(len(other[0]) for other in [*shelves[-1], box]) > width:
            shelves.append([])
        shelves[-1].append(box)
    for shelf in shelves:
        for pieces in zip_longest(*shelf, fillvalue=""):
            yield "".join(piece.ljust(len(box[0])) for piece, box in zip(pieces, shelf)).rstrip()


def _box(grid: Grid) -> list[str]:
    marks = dict.fromkeys(grid.used, "[]") | dict.fromkeys(grid.wrong, "!!")
    digits = max((len(value) for row in grid.rows for value in row), default=0)
    box = [grid.label]
    for i, row in enumerate(grid.rows):
        pairs = [(marks.get((i, j), "  "), value) for j, value in enumerate(row)]
        box.append("".join(f"{mark[0]}{value}{mark[1]}".rjust(digits + 3) for mark, value in pairs))
    return [line.ljust(max(map(len, box)) + 2) for line in box]
