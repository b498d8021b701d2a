"""One handed-in file as cells of code and of prose, whatever editor saved it."""

import codecs
import io
import json
import re
import textwrap
import tokenize
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from convgrader.intake.unpack import Unreadable
from convgrader.kit.document import printable

CODE_LIMIT = 200_000  # characters; parsing can take 800 bytes for each
_MOST_JSON_ITEMS = 3_000_000
CODE_SUFFIX = r"\.(ipynb|py)(( ?\(\d+\))?\.(json|txt))?"
_CODE_NAME = re.compile(f"{CODE_SUFFIX}$", re.IGNORECASE)
_STAMP = re.compile(r"^# convgrader: course (\S+), assignment (\S+)", re.MULTILINE)
_PICTURE = re.compile(r"\(data:image/\w+;base64,[\w+/=]*")
_COLAB_MAGIC = re.compile(
    r"(^# Commented out IPython magic to ensure Python compatibility\.\n)"
    r"(# %%.*\n(?:#.*(?:\n|$))*)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Cell:
    place: str  # how feedback refers to it: "cell 7", or a file's name
    text: str
    is_code: bool = True


@dataclass
class Document:
    name: str
    is_notebook: bool
    cells: list[Cell] = field(default_factory=list)
    stamp: tuple[str, str] | None = None  # the course and the assignment that released it


def is_code_file(name: str) -> bool:
    return bool(_CODE_NAME.search(name))


def read_document(name: str, data: bytes) -> Document:
    start = data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    short = printable(PurePosixPath(name).name)
    if not data.strip(b"\xef\xbb\xbf \t\r\n"):
        raise Unreadable(f"{short} is empty")
    if start.startswith(b"%pdf"):
        raise Unreadable(f"{short} is a PDF export; hand in the .ipynb or .py file itself")
    if start.startswith((b"<!doctype", b"<html")) or name.lower().endswith((".html", ".htm")):
        raise Unreadable(f"{short} is an HTML export; hand in the .ipynb or .py file itself")
    if name.lower().endswith(".zip"):
        raise Unreadable(f"{short} is a zip that is damaged or cut short")
    kind = _CODE_NAME.search(name)
    if start.startswith(b"{") or (kind and kind[1].lower() == "ipynb"):
        document = _notebook(name, short, data)
    elif kind:
        document = Document(name, False, [Cell(short, _script(short, data))])
    else:
        raise Unreadable(f"{short} is not a notebook, a .py file or a zip")
    if sum(len(cell.text) for cell in document.cells if cell.is_code) > CODE_LIMIT:
        raise Unreadable(f"{short} is over the size limit of {CODE_LIMIT:,} characters of code")
    for cell in document.cells:
        if found := _STAMP.search(cell.text):
            document.stamp = found[1], found[2]
            break
    return document


def _script(short: str, data: bytes) -> str:
    try:
        head = data[:1000].decode(errors="replace").encode()
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
        # The first is UTF-16. The others take minutes to decode, and no editor writes them.
        if b"\0" in data[:4] or codecs.lookup(encoding).name in ("punycode", "idna"):
            raise UnicodeError
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()
    except (SyntaxError, LookupError, UnicodeError):
        raise Unreadable(f"{short} is not readable as text; save it as UTF-8") from None
    # Colab's export embeds the pictures, and comments out a `%%time` cell, answer included.
    return _COLAB_MAGIC.sub(_uncomment, _PICTURE.sub("", text))


def _uncomment(found: re.Match[str]) -> str:
    if not re.match(r"# %%(time|capture|prun)", found[2]):
        return found[0]
    return found[1] + re.sub(r"^# ?", "", found[2], flags=re.MULTILINE)


def _notebook(name: str, short: str, data: bytes) -> Document:
    if data.count(b",") + data.count(b"[") + data.count(b"{") > _MOST_JSON_ITEMS:
        raise Unreadable(f"{short} is over the size limit; clear its outputs and save it again")
    try:
        notebook = json.loads(data)
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"{short} is not a whole notebook: its JSON is cut short or damaged "
            f"at line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise Unreadable(f"{short} is not a notebook: it is not valid JSON text") from None
    if not isinstance(cells := _get(notebook, "cells"), list):
        raise Unreadable(f"{short} is not a notebook in format 4: it has no list of cells")
    document = Document(name, True)
    for number, cell in enumerate(cells, 1):
        source = _get(cell, "source") or ""
        lines = source if isinstance(source, list) else [source]
        text = re.sub(r"\r\n?", "\n", "".join(line for line in lines if isinstance(line, str)))
        is_code = _get(cell, "cell_type") == "code"
        # Jupyter runs a cell that is indented as a whole.
        text = textwrap.dedent(text) if is_code and text.lstrip("\n")[:1].isspace() else text
        if text.strip():
            document.cells.append(Cell(f"cell {number}", text.lstrip("\ufeff"), is_code))
    stamp = [_get(notebook, "metadata", "convgrader", key) for key in ("course", "assignment")]
    if all(isinstance(value, str) for value in stamp):
        document.stamp = stamp[0], stamp[1]
    return document


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
