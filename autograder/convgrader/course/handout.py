"""An assignment's `handout.md`: Jupytext Markdown whose cells are prose, figures and skeletons."""

import ast
import difflib
import re
import textwrap
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from convgrader.course.torch_words import in_words_of
from convgrader.errors import UsageError
from convgrader.records import Arrays

_ROLES = ("", "rules", "helpers", "given", "figure", "question")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_OPENING = re.compile(r"^(?:```python\b(.*)|<!-- #region\b(.*)--> *)\n", re.MULTILINE)
_OPTION = re.compile(r"""(\w+)=(["']?)((?<=["'])[^"']*|\S*)\2""")
_DOCSTRING = re.compile(r"(\"{3}|'{3}).*?\1", re.DOTALL)

Skeleton = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class HandoutCell:
    is_code: bool
    source: str
    role: str = ""
    skeleton: Skeleton | None = None


def read_handout(
    path: Path,
    exercises: Collection[str],
    stub: Callable[[str], str | None],
    known: Collection[str],
    arrays: Arrays,
) -> list[HandoutCell]:
    """Return the cells that remain when only `exercises` are assigned.

    `stub` supplies the skeleton of an exercise that has none.

    `known` are all the exercises that there are. No other class is a skeleton.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError("about", path, error.strerror) from None
    except UnicodeDecodeError:
        raise UsageError("not-text", path) from None
    cells, unknown = [], []
    for is_code, source, options in split_cells(path, text):
        role = options.get("role", "")
        if role not in _ROLES:
            raise UsageError("handout.role", path, role, ", ".join(_ROLES[1:]))
        if (library := options.get("arrays", arrays)) not in get_args(Arrays):
            raise UsageError("handout.arrays", path, library)
        if library != arrays:
            continue
        if "arrays" not in options:
            source = _reworded(path, source, arrays) if is_code else in_words_of(arrays, source)
        skeleton = _skeleton(path, source) if is_code else None
        if skeleton and skeleton.name not in known:
            unknown.append(skeleton.name)
        if isinstance(skeleton, ast.ClassDef) and skeleton.name not in known:
            skeleton = None
        if is_code and role == "figure":
            _check_as_a_function(path, source)
        needs = options.get("needs", "").split()
        if skeleton:
            needs.append(skeleton.name)
        if all(name in exercises for name in needs):
            cells.append(HandoutCell(is_code, source, role, skeleton))
    skeletons = [cell.skeleton.name for cell in cells if cell.skeleton]
    for name in exercises:
        is_misspelt = bool(difflib.get_close_matches(name, unknown, cutoff=0.8))
        if name not in skeletons and not is_misspelt and (made := stub(name)):
            end = next((i for i, cell in enumerate(cells) if cell.role == "question"), len(cells))
            heading, made = HandoutCell(False, f"## `{name}`"), _reworded(path, made, arrays)
            cells[end:end] = [heading, HandoutCell(True, made, "", _skeleton(path, made))]
        elif skeletons.count(name) != 1:
            raise UsageError("handout.skeleton", path, name)
    roles = [cell.role for cell in cells if cell.role or cell.is_code]
    if roles[:1] != ["rules"] or roles.count("rules") > 1 or roles.count("question") > 1:
        raise UsageError("handout.regions", path)
    return cells


def _reworded(path: Path, code: str, arrays: Arrays) -> str:
    """Return a code cell, with the docstrings of a skeleton in that library's words."""
    if not _skeleton(path, code):
        return code
    return _DOCSTRING.sub(lambda found: in_words_of(arrays, found[0]), code)


def titled(cells: list[HandoutCell], title: str) -> list[HandoutCell]:
    """Return the cells under the assignment's title, unless they have a main heading already."""
    first, *rest = cells
    if first.role:
        return [HandoutCell(False, f"# {title}"), *cells]
    is_headed = first.source.startswith("# ")
    return cells if is_headed else [replace(first, source=f"# {title}\n\n{first.source}"), *rest]


def split_cells(path: Path, text: str) -> Iterator[tuple[bool, str, dict[str, str]]]:
    """Yield (is code, source, options) for each cell, as Jupytext reads them."""
    # Importing Jupytext would take two seconds.
    text = _FRONT_MATTER.sub("", text)
    while found := _OPENING.search(text):
        yield from _prose(text[: found.start()])
        is_code = found[1] is not None
        closing = re.compile(r"^``` *$" if is_code else r"^<!-- #endregion --> *$", re.MULTILINE)
        if not (end := closing.search(text, found.end())):
            raise UsageError("handout.unclosed", path, found[0].strip())
        options = {key: value for key, _, value in _OPTION.findall(found[1] or found[2] or "")}
        yield is_code, text[found.end() : end.start()].removesuffix("\n"), options
        text = text[end.end() :]
    yield from _prose(text)


def _prose(text: str) -> Iterator[tuple[bool, str, dict[str, str]]]:
    paragraphs = (each.strip("\n") for each in text.split("\n\n\n"))
    return ((False, each, {}) for each in paragraphs if each.strip())


def _check_as_a_function(path: Path, source: str) -> None:
    try:
        compile("def _():\n" + textwrap.indent(source or "pass", "    "), path, "exec")
    except SyntaxError as error:
        raise UsageError("handout.syntax", path, error.msg, source.split("\n")[0]) from None


def _skeleton(path: Path, source: str) -> Skeleton | None:
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise UsageError("handout.syntax", path, error.msg, (error.text or "").strip()) from None
    if len(statements) == 1 and isinstance(statements[0], Skeleton):
        return statements[0] if is_unfinished(statements[0]) else None
    return None


def is_unfinished(node: Skeleton) -> bool:
    body = node.body[1:] if ast.get_docstring(node) else node.body
    if isinstance(node, ast.ClassDef):
        return any(isinstance(m, ast.FunctionDef) and is_unfinished(m) for m in body)
    return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
