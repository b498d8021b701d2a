"""Noting the shapes of the arrays in a student's functions, and how often their lines run.

The quiz asks a student about one of these.
"""

import ast
import copy
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from .tensors import is_tensor

WATCHER = "__watcher__"
"""The built-in name under which rewritten code finds it."""

_LONGEST_EXPRESSION = 70
_MOST_SIGHTINGS = 500
_LOOPS_IN_A_LINE = (ast.comprehension, ast.Lambda)


class Spot(NamedTuple):
    """Something to watch: a variable that a statement sets, an expression, or a whole line."""

    kind: Literal["variable", "expression", "line"]
    place: str
    first: int  # line
    last: int
    code: str = ""


class Sighting(NamedTuple):
    spot: Spot
    times: int
    shape: tuple[int, ...] | None  # None unless it was an array of this shape every time


_SPOTS: list[Spot] = []
"""Rewritten code refers to them by position."""


class Watcher:
    """Rewritten code calls it with each value that is watched."""

    def __init__(self) -> None:
        self._times = Counter[Spot]()
        self._shapes: dict[Spot, tuple[int, ...] | None] = {}

    def __call__(self, number: int, value: Any = None) -> Any:
        is_array = type(value) is np.ndarray or is_tensor(value)
        spot, shape = _SPOTS[number], tuple(value.shape) if is_array and value.ndim else None
        self._times[spot] += 1
        if self._shapes.setdefault(spot, shape) != shape:
            self._shapes[spot] = None
        return value

    def sightings(self, function: Callable[..., Any], *arguments: Any) -> list[tuple[Any, ...]]:
        """Call the function, and return the fields of a Sighting for each spot that it reached."""
        self._times.clear()
        self._shapes.clear()
        function(*arguments)
        seen = [(tuple(spot), times, self._shapes[spot]) for spot, times in self._times.items()]
        return list(seen[:_MOST_SIGHTINGS])


def watched(statement: ast.stmt, place: str) -> ast.stmt:
    """Return a top-level statement, rewritten so that it reports to the watcher."""
    own = copy.deepcopy(statement)
    # Its parts alone, since the statement itself has run before any call.
    rewritten = _Statements(own, place).generic_visit(own)
    assert isinstance(rewritten, ast.stmt)
    return ast.fix_missing_locations(rewritten)


def _reporting(spot: Spot, *value: ast.expr) -> ast.expr:
    _SPOTS.append(spot)
    return ast.Call(ast.Name(WATCHER, ast.Load()), [ast.Constant(len(_SPOTS) - 1), *value], [])


class _Statements(ast.NodeTransformer):
    def __init__(self, statement: ast.stmt, place: str) -> None:
        self._place = place
        heads = (ast.stmt, ast.ExceptHandler)
        self._starts = Counter(e.lineno for e in ast.walk(statement) if isinstance(e, heads))

    def _simple(self, node: ast.Assign | ast.AugAssign | ast.Expr | ast.Return) -> Any:
        match node.value:
            case None | ast.Constant(str()) | ast.Call(ast.Name("print")):
                return node
        first, last = node.lineno, node.end_lineno or node.lineno
        # Else "this line" would mean more than this statement.
        is_alone = sum(self._starts[line] for line in range(first, last + 1)) == 1
        has_a_loop = any(isinstance(each, _LOOPS_IN_A_LINE) for each in ast.walk(node))
        expressions = _Expressions(self._place)
        match node:
            case ast.Assign([ast.Name(name)], value) if is_alone:
                spot = Spot("variable", self._place, first, last, name)
                expressions.generic_visit(value)
                node.value = _reporting(spot, value)
            case _:
                node.value = expressions.visit(node.value)
        if not is_alone or first != last or has_a_loop or isinstance(node, ast.Return):
            return node
        counting = ast.Expr(_reporting(Spot("line", self._place, first, last)))
        return [ast.copy_location(counting, node), node]

    visit_Assign = visit_AugAssign = visit_Expr = visit_Return = _simple


class _Expressions(ast.NodeTransformer):
    def __init__(self, place: str) -> None:
        self._place = place

    def _operation(self, node: ast.Call | ast.Subscript | ast.BinOp) -> ast.AST:
        code = ast.unparse(node)
        self.generic_visit(node)
        if node.lineno != node.end_lineno or len(code) > _LONGEST_EXPRESSION:
            return node
        if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return node
        spot = Spot("expression", self._place, node.lineno, node.lineno, code)
        return ast.copy_location(_reporting(spot, node), node)

    visit_Call = visit_Subscript = visit_BinOp = _operation
