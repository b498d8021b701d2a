"""Leaving out the previews and tests inside a block that an answer needs, such as a set-up loop."""

import ast
import copy
from collections.abc import Collection, Iterator
from typing import Any

from ...reading.outline import outline_of
from ...reading.syntax import Parsed

_SIMPLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Assert)
_SHOWS = frozenset(["print", "display", "plt", "draw"])


def pruned(block: ast.stmt, wanted: Collection[str], suspects: Collection[str]) -> ast.stmt:
    """Return the block without the statements that show something or read a suspect name.

    A statement stays if it writes to a `wanted` name, or to one that the rest reads.
    """
    block = copy.deepcopy(block)
    simple = {node: outline_of(Parsed(node)) for node in _simple_statements(block)}
    tainted, dropped = {*suspects, *_SHOWS}, set()
    for node, outline in simple.items():
        if outline.reads & tainted:
            dropped.add(node)
            tainted |= outline.binds
    while True:
        trimmed = _Dropper({(node.lineno, node.col_offset) for node in dropped})
        result: ast.stmt = trimmed.visit(copy.deepcopy(block))
        outline = outline_of(Parsed(result))
        read = {*wanted, *outline.reads, *outline.later_reads}
        written = {n: simple[n].binds | simple[n].stores | simple[n].updates for n in dropped}
        needed = {node for node in dropped if written[node] & read}
        if not needed:
            return result
        dropped -= needed


def _simple_statements(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _SIMPLE):
            yield child
        elif not isinstance(child, (ast.expr, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield from _simple_statements(child)


class _Dropper(ast.NodeTransformer):
    def __init__(self, places: set[tuple[int, int]]) -> None:
        self._places = places

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _SIMPLE) and (node.lineno, node.col_offset) in self._places:
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)
