"""Why an answer that was written cannot be loaded."""

from __future__ import annotations

import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from ..kit.findings import Frame, Status
from .documents import Cell
from .modules import Modules
from .statements import Statement

_RETURN = re.compile(r"^[ \t]*return\b|: *return\b", re.MULTILINE)
_LONGEST_BODY = 30  # statements


@dataclass(frozen=True)
class Obstacle:
    at: Frame
    text: str  # the answer, as far as it can be made out
    status: Status
    note: str
    flag: str = ""


def where(at: Frame) -> str:
    return f"{at.place}, line {at.line}"


def syntax_error(statement: Statement) -> str:
    at, outline = statement.at, statement.outline
    if not outline.error_line:
        return f"code that could not be read, from {where(at)} ({at.code}): {outline.error}"
    if outline.needs_python:
        return (
            f"syntax that needs Python {outline.needs_python} in {where(at)} ({at.code}), "
            f"and this is Python {sys.version_info.major}.{sys.version_info.minor}"
        )
    return f"a syntax error in {where(at)} ({at.code}): {outline.error}"


def version_flag(statement: Statement) -> str:
    version = statement.outline.needs_python
    return version and (
        f"Points were lost to syntax that needs Python {version}, in {where(statement.at)}. "
        f"Grade it again on Python {version} or later."
    )


def obstacle_to(name: str, modules: Modules) -> Obstacle | None:
    """What would explain an exercise that gives no result."""
    if cut_short := _cut_short(name, modules.main.statements):
        return cut_short
    if modules.main.definitions(name):
        return None
    statements = [each for module in modules.documents for each in modules[module].statements]
    for each in reversed(statements):
        if each.outline.kind == "unparsed" and name in each.outline.binds:
            note = f"{name} has {syntax_error(each)}"
            return Obstacle(each.at, each.text, "crashed", note, version_flag(each))
    pattern = re.compile(rf"^(?:```python|[`\"']*)([ \t]*def +{name} *\()", re.MULTILINE)
    for cell in reversed(modules.document.cells):
        for found in list(pattern.finditer(cell.text))[:-10:-1]:
            line = cell.text.count("\n", 0, found.start()) + 1
            around = [
                each
                for each in statements
                if each.cell.place == cell.place and each.outline.first <= line <= each.outline.last
            ]
            if not any(name in each.outline.defines for each in around):
                at = Frame(cell.place, line, code=found[1].strip())
                return _misplaced(name, cell, at, _block(cell.text[found.start(1) :]), around)
    for each in reversed(statements):
        alike = [own for own in each.outline.defines if _spelling(own) == _spelling(name)]
        if each.outline.kind == "function" and alike and alike != [name]:
            note = f"The function in {where(each.at)} is named {alike[0]}. Name it {name}."
            return Obstacle(each.at, each.text, "wrong", note)
    return None


def _spelling(name: str) -> str:
    return name.lower().replace("_", "")


def _cut_short(name: str, statements: Sequence[Statement]) -> Obstacle | None:
    """Its last `def` has no `return`, and one follows that has lost its indentation."""
    starts = [
        i
        for i, each in enumerate(statements)
        if name in each.outline.binds and each.outline.kind in ("function", "skeleton", "unparsed")
    ]
    if not starts or _RETURN.search(statements[starts[-1]].text):
        return None
    texts = [(function := statements[starts[-1]]).text]
    for each in statements[starts[-1] + 1 : starts[-1] + _LONGEST_BODY]:
        if each.outline.defines or (each.outline.kind == "unparsed" and "def " in each.text):
            break
        texts.append(each.text)
        if _RETURN.search(each.text):
            note = (
                f"{name} ends at line {function.outline.last} of {function.at.place}, without a "
                f"return. The return that follows, in {each.at.place}, is outside it. Keep its "
                "whole body in one piece, and indented."
            )
            return Obstacle(function.at, "\n".join(texts), "wrong", note)
    return None


def _misplaced(name: str, cell: Cell, at: Frame, text: str, around: list[Statement]) -> Obstacle:
    if not cell.is_code:
        note = (
            f"{name} is written in {cell.place}, but as Markdown or plain text, so it never "
            "runs. Turn it back into a code cell."
        )
        return Obstacle(at, text, "wrong", note)
    if not around:
        why = "is not run as Python" if cell.text.lstrip().startswith("%%") else "is in a string"
        return Obstacle(at, text, "wrong", f"{name} is written in {where(at)}, but {why} there.")
    outer = around[-1].at
    note = (
        f"{name} is written in {where(at)}, but inside the statement at line {outer.line} "
        f"({outer.code}), so it cannot be called from outside. Move it to the top level."
    )
    return Obstacle(at, text, "wrong", note, f"{name} is nested in other code, so it was not run.")


def _block(text: str) -> str:
    """The first line, and all that is indented further."""
    first, *rest = text[:20_000].split("\n")
    deeper = re.compile(rf"[ \t]{{{len(first) - len(first.lstrip())}}}[ \t)]|\s*(#|$)")
    count = next((i for i, line in enumerate(rest) if not deeper.match(line)), len(rest))
    return textwrap.dedent("\n".join([first, *rest[:count]]))
