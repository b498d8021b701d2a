"""What student code prints: the start is kept, and the rest costs no time.

Formatting an array takes a millisecond, so a `print` in an inner loop would use up the limit.
"""

import ast
import copy
import io
import itertools
import sys
from typing import Any

IS_MUTED, HAS_WORKED = "__print_is_muted__", "__print_has_worked__"
_numbers = itertools.count()


class Sink(io.RawIOBase):
    """Keeps what is written while there is room."""

    name = "<stdout>"

    def __init__(self) -> None:
        self.kept, self.room = b"", 0
        self.proven: set[int] = set()  # the `print` statements that have run without an error
        self.stream = io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.room:
            start = bytes(data[: self.room])
            self.kept, self.room = self.kept + start, self.room - len(start)
        return len(data)

    def close(self) -> None:
        pass

    def is_muted(self, function: object, number: int) -> bool:
        is_ours = function is print and sys.stdout is self.stream
        return not self.room and is_ours and number in self.proven


def with_prints_muted(statement: ast.stmt) -> ast.stmt:
    """Once there is no room, a `print` that has worked evaluates its values, but formats none."""
    muted: ast.stmt = _Muter().visit(copy.deepcopy(statement))
    return ast.fix_missing_locations(muted)


class _Muter(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        match node.value:
            case ast.Call(ast.Name("print") as name, arguments, options) if all(
                each.arg in ("sep", "end", "flush") for each in options
            ):
                values = [value for each in arguments for value in _formatted(each)]
                number = ast.Constant(next(_numbers))
                is_muted = ast.Call(ast.Name(IS_MUTED, ast.Load()), [name, number], [])
                worked = ast.Expr(ast.Call(ast.Name(HAS_WORKED, ast.Load()), [number], []))
                unformatted = ast.Expr(ast.Tuple(values, ast.Load()))
                return ast.copy_location(ast.If(is_muted, [unformatted], [node, worked]), node)
        return node


def _formatted(node: ast.expr) -> list[ast.expr]:
    """Return the values that the expression turns into text, or itself if it does more."""
    match node:
        case ast.Constant(str()):
            return []
        case ast.JoinedStr(parts) | ast.Call(ast.Name("str" | "repr"), parts, []):
            pass
        case ast.Call(ast.Attribute(ast.Constant(str()), "format"), parts, []):
            pass
        case ast.FormattedValue(value) | ast.BinOp(ast.Constant(str()), ast.Mod(), value):
            parts = [value]
        case ast.BinOp(left, ast.Add(), right) if (first := _formatted(left)) != [left]:
            return [*first, *_formatted(right)]
        case _:
            return [node]
    return [value for part in parts for value in _formatted(part)]
