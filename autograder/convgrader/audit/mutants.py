"""Small automatic changes to a reference: an operator, an index or a constant."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}


@dataclass(frozen=True)
class Mutant:
    function: str
    line: int
    change: str
    source: str


def mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    for function in [node for node in tree.body if isinstance(node, ast.FunctionDef)]:
        for parent in [node for statement in function.body for node in ast.walk(statement)]:
            yield from _of_node(tree, function.name, parent)


def _of_node(tree: ast.Module, function: str, node: ast.AST) -> Iterator[Mutant]:
    """Change `node` in place, write the tree out, and put the node back."""
    for field, value in list(_alternatives(node)):
        original, before = getattr(node, field), ast.unparse(node)
        setattr(node, field, value)
        after = ast.unparse(node)
        if after != before:
            column = getattr(node, "col_offset", 0) + 1
            change = f"column {column}: {before[:60]} -> {after[:60]}"
            yield Mutant(function, getattr(node, "lineno", 0), change, ast.unparse(tree))
        setattr(node, field, original)


def _alternatives(node: ast.AST) -> Iterator[tuple[str, object]]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op):
            yield from (("op", other()) for other in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op, *rest]):
            yield from (("ops", [other(), *rest]) for other in _OPERATORS.get(type(op), []))
        case ast.Constant(value=bool(value)):
            yield "value", not value
        case ast.Constant(value=int(value) | float(value)):
            yield from [("value", value + 1), ("value", value - 1)]
        case ast.Subscript(slice=ast.Tuple(elts=[*leading, rows, columns])):
            yield "slice", ast.Tuple([*leading, columns, rows], ast.Load())
