"""One handed-in file as cells of code and of prose, whatever editor saved it."""

import codecs
import io
import json
import re
import tokenize
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from ..errors import WordedError
from ..places import cell_place
from ..wording import printable

CODE_SUFFIX = r"\.(ipynb|py)(( ?\(\d+\))?\.(json|txt))?"
_MOST_JSON_ITEMS = 3_000_000
_CODE_NAME = re.compile(f"{CODE_SUFFIX}$", re.IGNORECASE)
_STAMP = re.compile(r"^# convgrader: course (\S+), assignment (\S+)", re.MULTILINE)
_PICTURE = re.compile(r"\(data:image/\w+;base64,[\w+/=]*")
_COLAB_MAGIC = re.compile(
    r"(^# Commented out IPython magic to ensure Python compatibility\.\n)"
    r"(# %%.*\n(?:#.*(?:\n|$)){0,5000})",
    re.MULTILINE,
)
_CONFLICT_MARKER = re.compile(rb"\n(<{7}|\|{7}|={7}|>{7})(?: [^\n]*|\r)?(?=\n|\Z)")
_OUTPUTS = re.compile(rb'"outputs"\s{0,99}:\s{0,99}(?=\[)')
# The repeats are bounded because the matcher keeps a record of each one.
_UP_TO_A_BRACKET = re.compile(rb'(?:[^"\[\]]+|"[^"\\]*(?:\\.[^"\\]*){0,99}"){0,999}')
_UP_TO_A_QUOTE = re.compile(rb'(?:[^"\\]+|\\.){0,999}', re.DOTALL)
_MOST_STEPS = 10_000_000


class Unreadable(WordedError):
    """This file or submission cannot be graded. The message tells the student why."""


@dataclass(frozen=True)
class Cell:
    place: str  # see `places.py`
    text: str
    is_code: bool = True
    first_line: int = 1  # later than 1 for a piece of a long cell
    label: str = field(default="", compare=False)  # its id for nbgrader, else in the notebook


@dataclass
class Document:
    name: str
    is_notebook: bool
    cells: list[Cell] = field(default_factory=list)
    stamp: tuple[str, str] | None = None  # the course and the assignment that released it
    other_side: "Document | None" = None  # of a merge conflict

    @property
    def code(self) -> str:
        return "\n".join(cell.text for cell in self.cells if cell.is_code)


def is_code_file(name: str) -> bool:
    return bool(_CODE_NAME.search(name))


def is_notebook_file(name: str) -> bool:
    kind = _CODE_NAME.search(name)
    return bool(kind and kind[1].lower() == "ipynb")


def read_document(name: str, data: bytes, limit_mb: float) -> Document:
    """Return a notebook or script as cells. Raises Unreadable.

    `limit_mb` does not count a notebook's outputs.
    """
    short = printable(PurePosixPath(name).name)
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, "replace").encode()
    start = data[:1000].lstrip().lower()
    if not data or data.isspace():
        raise Unreadable("empty", short)
    if start.startswith(b"%pdf"):
        raise Unreadable("pdf", short)
    if start.startswith((b"<!doctype", b"<html")) or name.lower().endswith((".html", ".htm")):
        raise Unreadable("html", short)
    is_notebook = start.startswith(b"{") or is_notebook_file(name)
    if not is_notebook and not is_code_file(name):
        raise Unreadable("unknown-kind", short)
    sides = []
    for side in _sides_of_conflict(data):
        side = without_outputs(side) if is_notebook else side
        if len(side) > limit_mb * 2**20:
            raise Unreadable("over-size-limit", short, limit_mb)
        sides.append(_notebook(name, short, side) if is_notebook else _script(name, short, side))
    document = sides[0]
    other = sides[-1].other_side or sides[-1]
    document.other_side = other if other.code != document.code else None
    stamps = (found for cell in document.cells if (found := _STAMP.search(cell.text)))
    document.stamp = next(((found[1], found[2]) for found in stamps), document.stamp)
    return document


def _sides_of_conflict(data: bytes) -> list[bytes]:
    """Return both sides of a merge conflict, or the file alone. Lines keep their numbers."""
    if b"<<<<<<<" not in data:
        return [data]
    pieces = _CONFLICT_MARKER.split(b"\n" + data, 100_000)
    sides, inside = [[pieces[0]], [pieces[0]]], b">"
    for marker, text in zip(pieces[1::2], pieces[2::2]):
        inside = marker[:1] if inside != b">" or marker.startswith(b"<") else inside
        for side, own in zip(sides, (b"<", b"=")):
            side += [b"\n", text if inside in (own, b">") else b"\n" * text.count(b"\n")]
    return [b"".join(side)[1:] for side in sides] if inside == b">" else [data]


def _script(name: str, short: str, data: bytes) -> Document:
    try:
        head = data[:1000].decode(errors="replace").encode()
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
        # These take minutes to decode, and no editor writes them.
        if codecs.lookup(encoding).name in ("punycode", "idna"):
            raise UnicodeError
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()
    except (SyntaxError, LookupError, UnicodeError):
        raise Unreadable("not-text", short) from None
    # Colab's export embeds the pictures, and comments out a `%%time` cell, answer included.
    text = _COLAB_MAGIC.sub(_uncomment, _PICTURE.sub("", text))
    return Document(name, False, [Cell(short, text)])


def _uncomment(found: re.Match[str]) -> str:
    if not re.match(r"# %%(time|capture|prun)", found[2]):
        return found[0]
    return found[1] + re.sub(r"^# ?", "", found[2], flags=re.MULTILINE)


def _notebook(name: str, short: str, data: bytes) -> Document:
    if data.count(b",") + data.count(b"[") + data.count(b"{") > _MOST_JSON_ITEMS:
        raise Unreadable("limit.json", short, _MOST_JSON_ITEMS)
    try:
        notebook = json.loads(data)
    except json.JSONDecodeError:
        raise Unreadable("cut-json", short) from None
    except (ValueError, RecursionError):
        raise Unreadable("no-json", short) from None
    if _get(notebook, "nbformat") == 3:
        notebook = _upgraded(short, notebook)
    if not isinstance(cells := _get(notebook, "cells"), list):
        raise Unreadable("no-cells", short)
    numbered = ((cell_place(number), cell) for number, cell in enumerate(cells, 1))
    own = (
        Cell(place, _source(cell), _get(cell, "cell_type") == "code", label=_label(cell))
        for place, cell in numbered
    )
    document = notebook_of(name, own)
    stamp = [_get(notebook, "metadata", "convgrader", key) for key in ("course", "assignment")]
    if all(isinstance(value, str) for value in stamp):
        document.stamp = stamp[0], stamp[1]
    return document


def notebook_of(name: str, cells: Iterable[Cell]) -> Document:
    """Return a document of these cells, with `other_side` set if they hold a merge conflict.

    A notebook-aware merge leaves its conflict markers inside the cells.
    """
    ours = Document(name, True, [cell for cell in cells if cell.text.strip()])
    theirs = Document(name, True, list(ours.cells))
    for number, cell in enumerate(ours.cells):
        sides = _sides_of_conflict(cell.text.encode(errors="backslashreplace"))
        if (text := sides[0].decode()) != cell.text:
            ours.cells[number] = replace(cell, text=text)
            theirs.cells[number] = replace(cell, text=sides[-1].decode())
    ours.other_side = theirs if theirs.code != ours.code else None
    return ours


def _label(cell: Any) -> str:
    places = [("metadata", "nbgrader", "grade_id"), ("id",), ("metadata", "id")]
    for keys in places:
        if isinstance(label := _get(cell, *keys), str):
            return label[:100]
    return ""


def _source(cell: Any) -> str:
    source = _get(cell, "source") or ""
    lines = source if isinstance(source, list) else [source]
    text = "".join([line for line in lines if isinstance(line, str)])
    # Colab embeds a pasted picture in the text cell.
    text = text if _get(cell, "cell_type") == "code" else _PICTURE.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _upgraded(short: str, notebook: dict[str, Any]) -> Any:
    try:
        import nbformat  # slow, and students have it only with Jupyter

        return nbformat.convert(nbformat.v3.to_notebook_json(notebook), 4)
    except Exception:  # it has no one error for damage
        raise Unreadable("old-notebook", short) from None


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def without_outputs(notebook: bytes) -> bytes:
    """Return the notebook's JSON with each list of outputs emptied.

    They are dropped unparsed, since as objects they would take twenty times the memory. From any
    damage on, the text is left as it is for the JSON parser to refuse.
    """
    kept, start, at, depth, in_string = [], 0, 0, 0, False
    for _ in range(_MOST_STEPS):
        if not depth:
            if not (found := _OUTPUTS.search(notebook, start)):
                break
            kept.append(notebook[start : found.end()])
            start = at = found.end()
        skipped = (_UP_TO_A_QUOTE if in_string else _UP_TO_A_BRACKET).match(notebook, at)
        assert skipped
        at = skipped.end()
        if not (mark := notebook[at : at + 1]):
            break
        if mark == b'"':
            at, in_string = at + 1, not in_string
        elif mark in b"[]" and not in_string:
            at, depth = at + 1, depth + (1 if mark == b"[" else -1)
            if not depth:
                kept.append(b"[]")
                start = at
    return b"".join([*kept, notebook[start:]])
