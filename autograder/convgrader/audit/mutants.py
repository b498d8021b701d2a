"""Making wrong solutions from a right one, each by one small change."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from convgrader.wording import say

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


def mutants(source: str, name: str) -> Iterator[Mutant]:
    """Yield the function or class `name` with each other operator, constant or index order."""
    tree = ast.parse(source)
    for definition in _definitions_of(name, tree):
        for statement in _statements(definition):
            for node in list(ast.walk(statement)):
                yield from _mutants_of_node(tree, name, node)


def mix_ups(source: str, name: str) -> Iterator[Mutant]:
    """Yield the function or class `name` with each loop counter, or size, in place of another."""
    tree = ast.parse(source)
    for definition in _definitions_of(name, tree):
        kinds = _counters_and_sizes(definition)
        variables = [node for node in ast.walk(definition) if isinstance(node, ast.Name)]
        for use in [each for each in variables if isinstance(each.ctx, ast.Load)]:
            meant = use.id
            alike = next((kind for kind in kinds if meant in kind), set())
            for other in sorted(alike - {meant}):
                use.id = other
                change = say("mutation", use.col_offset + 1, meant, other)
                yield Mutant(name, use.lineno, change, ast.unparse(tree))
            use.id = meant


def _counters_and_sizes(function: ast.AST) -> tuple[set[str], set[str]]:
    """Return the names of its loop counters, and the others that it neither indexes nor calls."""
    counters, others = set[str](), set[str]()
    for node in ast.walk(function):
        match node:
            case ast.For(target=target) | ast.comprehension(target=target):
                counters |= _names(target)
            case ast.Subscript(ast.Name(n)) | ast.Attribute(ast.Name(n)) | ast.Call(ast.Name(n)):
                others.add(n)
    return counters, _names(function) - counters - others


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _definitions_of(name: str, tree: ast.Module) -> list[ast.FunctionDef | ast.ClassDef]:
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return [each for each in definitions if each.name == name]


def _statements(definition: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    """Return the statements of a function's body, or of all the methods of a class."""
    # Signatures are the handout's, and are left alone.
    if isinstance(definition, ast.FunctionDef):
        return definition.body
    return [s for each in definition.body if isinstance(each, ast.FunctionDef) for s in each.body]


def _mutants_of_node(tree: ast.Module, function: str, node: ast.AST) -> Iterator[Mutant]:
    """Yield a mutant for each way of changing `node`."""
    # The node is changed in place, and put back once the tree is written out.
    for field, value in list(_alternatives(node)):
        original, before = getattr(node, field), ast.unparse(node)
        setattr(node, field, value)
        after = ast.unparse(node)
        if after != before:
            column = getattr(node, "col_offset", 0) + 1
            change = say("mutation", column, before[:60], after[:60])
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
