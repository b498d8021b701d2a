"""Why an answer that was written cannot be loaded."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..places import place_in_words, where
from ..reading.documents import Cell, Document
from ..reading.statements import Statement
from ..reading.syntax import unrun_magic_of
from ..records import Frame, Status
from ..wording import Message, Text, message
from .modules import Modules

_RETURN = re.compile(r"^[ \t]*return\b|: *return\b", re.MULTILINE)
# What a Chinese keyboard types for these keys. Unicode knows the usual form of the others.
_CHINESE_MARKS = dict(
    zip("\u3002\u3001\u3010\u3011\u300a\u300b\u2018\u2019\u201c\u201d", ".,[]<>''\"\"")
)
_LONGEST_BODY = 30  # statements


@dataclass(frozen=True)
class Obstacle:
    at: Frame
    text: str  # the answer, as far as it can be made out
    status: Status
    note: Text
    flag: Text = ""


def syntax_error(statement: Statement) -> Text:
    place, code, outline = where(statement.at), statement.at.code, statement.outline
    if not outline.error_line:
        return message("syntax.unread", place, code, outline.error)
    if typed := _full_width_character(str(outline.error)):
        if typed.isspace():
            return message("syntax.wide-space", place, code)
        return message("syntax.wide", place, code, typed, _usual_form(typed))
    return message("syntax.error", place, code, outline.error)


def _full_width_character(error: str) -> str:
    """Return the character that Python's error is about, if it has a usual form on a keyboard."""
    found = re.match(r"invalid .*character .*U\+([0-9A-F]{4})", error)
    typed = chr(int(found[1], 16)) if found else ""
    is_wide = typed in _CHINESE_MARKS or (typed and unicodedata.east_asian_width(typed) == "F")
    return typed if is_wide and _usual_form(typed).isascii() else ""


def _usual_form(typed: str) -> str:
    return _CHINESE_MARKS.get(typed) or unicodedata.normalize("NFKC", typed)


def obstacle_to(name: str, modules: Modules) -> Obstacle | None:
    """Return what keeps a written answer from running, such as a syntax error, or None."""
    if cut_short := _cut_short(name, modules.main.statements):
        return cut_short
    if modules.main.definitions(name):
        return None
    statements = [each for module in modules.documents for each in modules[module].statements]
    for each in reversed(statements):
        if each.outline.kind == "unparsed" and name in each.outline.binds:
            note = message("not-run", name, syntax_error(each))
            return Obstacle(each.at, each.text, "crashed", note)
    pattern = re.compile(
        rf"^(?:```python|[`\"']*)([ \t]*(?:def|class) +{name} *[(:])", re.MULTILINE
    )
    for cell in reversed(modules.document.cells):
        for found in list(pattern.finditer(cell.text))[:-10:-1]:
            line = cell.text.count("\n", 0, found.start()) + 1
            in_cell = [each for each in statements if each.cell.place == cell.place]
            around = [each for each in in_cell if each.outline.first <= line <= each.outline.last]
            if not any(name in each.outline.defines for each in around):
                at = Frame(cell.place, line, code=found[1].strip())
                return _misplaced(name, cell, at, _block(cell.text[found.start(1) :]), around)
    for each in reversed(statements):
        alike = [own for own in each.outline.defines if _spelling(own) == _spelling(name)]
        if each.outline.kind in ("function", "class") and alike and alike != [name]:
            note = message("misnamed", where(each.at), alike[0], name)
            return Obstacle(each.at, each.text, "wrong", note)
    return None


def unrun_magic(name: str, document: Document) -> Message | None:
    """Return a note on a cell such as `%%add_to Layer`, which extends an answer in a kernel."""
    for cell in document.cells:
        header = cell.text.lstrip().partition("\n")[0][:200]
        if cell.is_code and unrun_magic_of(header) and name in header.split()[1:]:
            return message("magic-extends", place_in_words(cell.place), header, name)
    return None


def _spelling(name: str) -> str:
    return name.lower().replace("_", "")


def _cut_short(name: str, statements: Sequence[Statement]) -> Obstacle | None:
    """Return an obstacle if the answer's `return` has lost its indentation, or else None."""
    kinds = ("function", "skeleton", "unparsed")
    starts = [
        i for i, s in enumerate(statements) if name in s.outline.binds and s.outline.kind in kinds
    ]
    if not starts or _RETURN.search(statements[starts[-1]].text):
        return None
    texts = [(function := statements[starts[-1]]).text]
    for each in statements[starts[-1] + 1 : starts[-1] + _LONGEST_BODY]:
        if each.outline.defines or (each.outline.kind == "unparsed" and "def " in each.text):
            break
        texts.append(each.text)
        if _RETURN.search(each.text):
            end = Frame(function.at.place, function.outline.last)
            note = message("cut-short", name, where(end), where(each.at))
            return Obstacle(function.at, "\n".join(texts), "wrong", note)
    return None


def _misplaced(name: str, cell: Cell, at: Frame, text: str, around: list[Statement]) -> Obstacle:
    if not cell.is_code:
        note = message("in-prose", name, place_in_words(cell.place))
        return Obstacle(at, text, "wrong", note)
    if not around and cell.text.lstrip().startswith("%%"):
        note = message("in-magic", name, where(at))
        return Obstacle(at, text, "wrong", note)
    if not around:
        note = message("in-string", name, where(at))
        return Obstacle(at, text, "wrong", note)
    outer = around[-1].at
    note = message("nested", name, where(at), outer.line, outer.code)
    return Obstacle(at, text, "wrong", note, message("flag.nested", name))


def _block(text: str) -> str:
    """Return the first line, and all that is indented further."""
    first, *rest = text[:20_000].split("\n")
    deeper = re.compile(rf"[ \t]{{{len(first) - len(first.lstrip())}}}[ \t)]|\s*(#|$)")
    count = next((i for i, line in enumerate(rest) if not deeper.match(line)), len(rest))
    return textwrap.dedent("\n".join([first, *rest[:count]]))
