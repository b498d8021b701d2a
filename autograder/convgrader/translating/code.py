"""Translating the words in code: docstrings, comments and captions. The code stays as it is."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Collection, Iterator
from typing import NamedTuple

from convgrader.wording import spoken, translated
from convgrader.wording.width import width_of, wrapped

MARKER = "translatable"
"""A module of the handout's passes each text for students to a function of this name."""

_WIDTH = 92
_LABEL = re.compile(r"- |(?:[a-z]\w*, )*[a-z]\w*: |\w+Error: ")  # of an item in a docstring
_DOCUMENTED = (ast.Module, ast.FunctionDef, ast.ClassDef)


class _Edit(NamedTuple):
    start: tuple[int, int]  # a line, and a column in characters
    end: tuple[int, int]
    text: str


def translated_cell(source: str, exercises: Collection[str]) -> str:
    """Return a code cell in the spoken language. In one that draws, strings are captions."""
    if spoken().is_plain_english:
        return source
    tree = ast.parse(source)
    draws = any(isinstance(node, ast.Name) and node.id == "draw" for node in ast.walk(tree))
    captions = _strings_in(tree, exercises) if draws else ()
    edits = [*_docstrings(tree, source), *_comments(source), *_literals(captions, source)]
    return _edited(source, edits)


def translated_module(source: str) -> str:
    """Return a module in which each string that is marked as `translatable` is translated."""
    if spoken().is_plain_english:
        return source
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    marked = [each.args[0] for each in calls if ast.unparse(each.func) == MARKER and each.args]
    return _edited(source, list(_literals(marked, source)))


def _strings_in(node: ast.AST, exercises: Collection[str]) -> Iterator[ast.expr]:
    """Yield the strings, but for docstrings and those that an exercise is called with."""
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.Constant(str()) | ast.JoinedStr():
            yield node
            return
    is_an_exercise = isinstance(node, ast.Call) and ast.unparse(node.func) in exercises
    for child in ast.iter_child_nodes(node):
        if not (is_an_exercise and isinstance(child, ast.Constant)):
            yield from _strings_in(child, exercises)


def _literals(nodes: Collection[ast.expr] | Iterator[ast.expr], source: str) -> Iterator[_Edit]:
    for node in nodes:
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(map(_as_written, parts))
        if (new := "\n".join(map(_keeping_its_margins, text.split("\n")))) != text:
            prefix = "f" if isinstance(node, ast.JoinedStr) else ""
            yield _edit_of(node, source, prefix + json.dumps(new, ensure_ascii=False))


def _as_written(part: ast.expr) -> str:
    if isinstance(part, ast.FormattedValue):
        return ast.unparse(ast.JoinedStr([part]))[1:].strip("'\"")
    return str(part.value) if isinstance(part, ast.Constant) else ""


def _keeping_its_margins(line: str) -> str:
    return line.replace(line.strip(), translated(line.strip()), 1)


def _comments(source: str) -> Iterator[_Edit]:
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        # One that is indented further quotes code.
        if token.type == tokenize.COMMENT and not token.string.startswith("#  "):
            yield _Edit(token.start, token.end, "#" + _keeping_its_margins(token.string[1:]))


def _docstrings(tree: ast.Module, source: str) -> Iterator[_Edit]:
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and (old := ast.get_docstring(node)):
            margin = " " * node.body[0].col_offset
            lines = list(_docstring_lines(old, _WIDTH - len(margin)))
            if lines != old.split("\n"):
                text = "\n".join(margin + line if line else "" for line in lines).strip()
                text = text.replace("\\", "\\\\").replace('"""', "'''")
                closing = f"\n{margin}" if len(lines) > 1 or text.endswith('"') else ""
                yield _edit_of(node.body[0], source, f'"""{text}{closing}"""')


def _docstring_lines(docstring: str, width: int) -> Iterator[str]:
    for lines in _items(docstring.split("\n")):
        indent = " " * _indent_of(lines[0])
        text = " ".join(map(str.strip, lines))
        label = found[0] if indent and (found := _LABEL.match(text)) else ""
        if (new := translated(text[len(label) :])) == text[len(label) :]:
            yield from lines
            continue
        hanging = indent + " " * min(width_of(label), 4)
        first, *rest = wrapped(label + new, width - len(hanging))
        yield from [indent + first, *(hanging + line for line in rest)]


def _items(lines: list[str]) -> Iterator[list[str]]:
    """Yield the lines of each paragraph, heading, argument and item of a list."""
    item: list[str] = []
    for line in lines:
        is_labelled = line.startswith(" ") and _LABEL.match(line.strip())
        is_finished = item and (not item[-1].strip() or item[-1].endswith(":"))
        is_outdented = item and _indent_of(line) < _indent_of(item[0])
        if item and (is_finished or is_labelled or is_outdented or not line.strip()):
            yield item
            item = []
        item.append(line)
    yield item


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _edit_of(node: ast.expr | ast.stmt, source: str, text: str) -> _Edit:
    def place(line: int, offset: int) -> tuple[int, int]:
        return line, len(source.split("\n")[line - 1].encode()[:offset].decode())

    end = place(node.end_lineno or node.lineno, node.end_col_offset or 0)
    return _Edit(place(node.lineno, node.col_offset), end, text)


def _edited(source: str, edits: list[_Edit]) -> str:
    lines = source.split("\n")
    for (first, start), (last, end), text in sorted(edits, reverse=True):
        lines[first - 1 : last] = [lines[first - 1][:start] + text + lines[last - 1][end:]]
    return "\n".join(lines)
