"""Why an answer that was written cannot be loaded."""

from __future__ import annotations

import re
import sys
import textwrap
from dataclasses import dataclass

from ..kit.findings import Frame, Status
from .documents import Cell
from .modules import Modules
from .statements import Statement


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
    """For an exercise that has no definition which Python can run."""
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
