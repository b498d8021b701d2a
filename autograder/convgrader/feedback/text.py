"""Feedback blocks as lines of text, each with a style that a terminal may colour."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from ..explained import Grid
from ..places import place_in_words
from ..wording import Text, printable, say
from ..wording.width import padded, width_of, wrapped
from .blocks import (
    Block,
    Checklist,
    Code,
    Folded,
    Grids,
    Heading,
    Listing,
    Paragraph,
    Terms,
    label_of,
    marks_in,
    padded_rows,
)

Style = Literal["plain", "task", "urgent", "advice", "pointer", "quiet", "passed", "failed", "code"]
Line = tuple[Style, str]
_FULL_STOPS = ".\N{IDEOGRAPHIC FULL STOP}"
_POINTERS = {"marked": ">", "related": "*"}
_KEYS = {"used": "[ ]", "read": "*", "padding": "."}


def render(blocks: Iterable[Block], width: int = 96) -> str:
    return "\n".join(text for _, text in lines(blocks, width)).strip("\n")


def lines(blocks: Iterable[Block], width: int, indent: str = "  ") -> Iterator[Line]:
    for block in blocks:
        match block:
            case Heading(title, score, detail, good):
                yield "plain", ""
                style: Style = "urgent" if good is None else "passed" if good else "failed"
                both = say("heading.both", score, detail) if score and detail else score or detail
                yield style, say("heading", title, both or "")
            case Paragraph(tone=tone):
                for line in _wrapped(printable(str(block)), width - len(indent)):
                    yield tone, indent + line
            case Code(text):
                yield from (("code", f"{indent}| {line}") for line in printable(text).split("\n"))
            case Listing():
                yield from _listing(block, width, indent)
            case Terms(headings, cells):
                table = [[*map(str, row)] for row in (headings, *cells)]
                yield from (("code", indent + line) for line in _columns(table))
            case Grids(grids):
                yield from (("plain", indent + line) for line in _rows(grids, width - len(indent)))
                if key := [f"{_KEYS[each]} {say(f'key.{each}')}" for each in marks_in(grids)]:
                    yield "quiet", indent + "   ".join(key)
            case Checklist(rows):
                yield from (("plain", indent + _checked(*row)) for row in rows)
            case Folded(summary, inner, is_optional=False):
                yield "quiet", indent + str(summary)
                yield from lines(inner, width, indent + "  ")


def _wrapped(text: str, width: int) -> list[str]:
    """Return the lines of a paragraph, none of which ends inside a short piece of code."""

    def joined_up(code: re.Match[str]) -> str:
        return code[0].replace(" ", "\0") if len(code[0]) < width / 2 else code[0]

    pieces = wrapped(re.sub(r"`[^`]+`", joined_up, text), width)
    return [each.replace("\0", " ") for each in pieces]


def _checked(good: bool | None, title: Text, score: str, detail: Text) -> str:
    sign = "" if good is None else say("ok" if good else "not-ok")
    line = f"{padded(sign, _sign_width())} {score:>9}  {title}"
    return f"{line} ({str(detail).rstrip(_FULL_STOPS)})" if detail else line


def _sign_width() -> int:
    return max(width_of(say("ok")), width_of(say("not-ok")))


def _listing(listing: Listing, width: int, indent: str) -> Iterator[Line]:
    for number, (place, listed) in enumerate(listing.by_place()):
        caption = Paragraph(say("listing.place", place_in_words(place)), "", "quiet")
        caption.lead = "" if number else listing.caption
        yield from lines([caption], width, indent)
        for line in listed:
            style: Style = "failed" if line.state == "marked" else "code"
            start = f"{indent}{_POINTERS.get(line.state, '|')} {line.number:3}  "
            values = printable("; ".join(map(str, line.values)))
            together = f"{start}{padded(line.code, listing.code_width)}  <- {values}"
            if values and width_of(together) <= width:
                yield style, together
                continue
            yield style, start + line.code
            margin = f"{indent}|{' ' * (10 + len(line.code) - len(line.code.lstrip()))}"
            for piece in wrapped(values, max(width - len(margin) - 3, 40)):
                yield "quiet", f"{margin}<- {piece}"


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    width = max(width_of(row[0]) for row in rows)
    for row in rows:
        yield " | ".join(
            [padded(row[0] or "-", width), *(each or "-" for each in row[1:])]
        ).rstrip()


def _rows(grids: Sequence[Grid], width: int) -> Iterator[str]:
    """Set the grids side by side, as many as fit."""
    shelves: list[list[list[str]]] = [[]]
    is_paired = any(grid.is_beside for grid in grids)
    for grid, box in zip(grids, map(_box, grids)):
        is_full = sum(width_of(other[0]) for other in [*shelves[-1], box]) > width
        if shelves[-1] and (is_full or (is_paired and not grid.is_beside)):
            shelves.append([])
        shelves[-1].append(box)
    for shelf in shelves:
        for pieces in zip_longest(*shelf, fillvalue=""):
            yield "".join(
                padded(piece, width_of(box[0])) for piece, box in zip(pieces, shelf)
            ).rstrip()


def _box(grid: Grid) -> list[str]:
    def cell(at: tuple[int, int] | None, value: str) -> str:
        if at is None:
            return ".  "
        left, right = "!!" if at in grid.wrong else "[]" if at in grid.used else "  "
        return f"{left}{value}{right}{'*' if at in grid.read else ' '}"

    rows = [[cell(*each) for each in row] for row in padded_rows(grid)]
    digits = max((len(each) for row in rows for each in row), default=0)
    box = [str(label_of(grid)), *("".join(each.rjust(digits) for each in row) for row in rows)]
    return [padded(line, max(map(width_of, box)) + 2) for line in box]
