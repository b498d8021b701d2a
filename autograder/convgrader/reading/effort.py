"""Is a wrong function a real attempt, or a placeholder? Like parsing, this runs in a child.

An attempt computes with the values in its arguments. A placeholder gives a constant, an argument,
or an array that only has the right shape.
"""

import ast
import re
import textwrap
from collections.abc import Sequence

from .syntax import Parsed, parse_cell, without_prose

Sources = frozenset[int]
"""The arguments whose values an expression depends on."""

_NOTHING: Sources = frozenset()
_FORM_ONLY = re.compile(
    r"shape|n?dim|size|numel|dtype|device|len|type|isinstance|\w+_like|new_(zeros|ones|empty|full)|result_type"
)
_SAME_VALUES = re.compile(
    r"(as\w*)?(array|tensor)|astype|(deep)?copy|tolist|list|tuple|float\d*|int|range|map"
    r"|atleast_\dd|clone|double|to|detach|contiguous|cpu|(from_)?numpy"
)
_ONLY_SHOWS = re.compile(r"(display|plt|pyplot|ax\w*|draw|log\w*|warnings|pprint|np\.testing)\b")
_DEEPEST_CALL = 4


def is_attempt(
    name: str, texts: Sequence[str], parameters: Sequence[str], arrays: Sequence[int]
) -> bool:
    """Return True if the function `name` computes with the values in its arguments.

    `texts` are the statements that it needs, its own last. `arrays` are the positions of the
    arguments that are arrays.
    """
    functions: dict[str, ast.FunctionDef | ast.Lambda] = {}
    for text in texts:
        parts = parse_cell(textwrap.dedent(text))
        if not all(isinstance(part, Parsed) for part in parts):
            if text is texts[-1]:
                return _reads_like_an_attempt(text, parameters, arrays)
            continue
        for node in [n for part in parts if isinstance(part, Parsed) for n in ast.walk(part.node)]:
            match node:
                case ast.FunctionDef(own):
                    functions[own] = node
                case ast.Assign([ast.Name(own)], ast.Lambda() as nameless):
                    functions[own] = nameless
    # With numbers alone, one operation may be the whole answer.
    tracer = _Tracer(functions, needed=2 if arrays else 1)
    given = [
        frozenset([i]) if i in arrays or not arrays else _NOTHING for i in range(len(parameters))
    ]
    # A body that was pasted in may still spell them as its source did.
    known = {n: each for own, each in zip(parameters, given) for n in (own, own.upper())}
    # One that is made by a factory, or is another name, is as real as the functions behind it.
    for function in [functions[name]] if name in functions else functions.values():
        tracer.call(function, given, known, depth=0, in_loop=False)
    return tracer.operations >= tracer.needed


def _reads_like_an_attempt(text: str, parameters: Sequence[str], arrays: Sequence[int]) -> bool:
    """Return True if code that does not parse seems to compute with its arguments."""
    header, _, body = without_prose(text).strip().partition(")")
    own = re.findall(r"[(,]\s*(\w+)", header)
    positions = arrays or range(len(parameters))
    names = {name for i in positions for name in [parameters[i], *own[i : i + 1]]}
    body = re.sub(r"\w+\.(shape|ndim|size|dtype)|(len|_like)\(\w+", "", body)
    uses = [word for word in re.findall(r"\w+", body) if word in names]
    is_loop = re.search(r"\b(for|while)\b", body)
    computes = is_loop or not arrays or re.search(r"[-+*/@]|\w\(", body)
    return bool(computes) and len(uses) >= (1 if is_loop else min(2, len(positions)))


class _Tracer:
    def __init__(self, functions: dict[str, ast.FunctionDef | ast.Lambda], needed: int) -> None:
        self._functions, self.needed, self.operations = functions, needed, 0

    def call(
        self,
        function: ast.FunctionDef | ast.Lambda,
        given: Sequence[Sources],
        known: dict[str, Sources],
        depth: int,
        in_loop: bool,
    ) -> Sources:
        names = [each.arg for each in [*function.args.posonlyargs, *function.args.args]]
        known = dict.fromkeys(names, _NOTHING) | known | dict(zip(names, given))
        if function.args.vararg:
            known[function.args.vararg.arg] = _NOTHING.union(*given[len(names) :])
        body = function.body if isinstance(function.body, list) else [function.body]
        return _NOTHING.union(*[self._trace(node, known, depth, in_loop) for node in body])

    def _operation(self, sources: Sources, in_loop: bool) -> Sources:
        """Count an operation if it uses an argument, and return its sources."""
        # One that is repeated, or combines two arguments, is enough by itself.
        if sources:
            self.operations += self.needed if in_loop or len(sources) > 1 else 1
        return sources

    def _trace(self, node: ast.AST, known: dict[str, Sources], depth: int, loop: bool) -> Sources:
        def of(*nodes: ast.AST, loop: bool = loop) -> Sources:
            return _NOTHING.union(*[self._trace(each, known, depth, loop) for each in nodes])

        def assign(sources: Sources, *targets: ast.AST) -> Sources:
            for name in [n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]:
                known[name] = known.get(name, _NOTHING) | sources
            return _NOTHING

        if self.operations >= self.needed:
            return _NOTHING
        match node:
            case ast.Name(name):
                return known.get(name, _NOTHING)
            case ast.Assert() | ast.Raise() | ast.If(body=[ast.Raise()], orelse=[]):
                return _NOTHING
            case ast.Attribute(attr=word) | ast.Call(ast.Attribute(attr=word) | ast.Name(word)) if (
                _FORM_ONLY.fullmatch(word)
            ):
                return _NOTHING
            case ast.BinOp(ast.Constant(0), ast.Mult()) | ast.BinOp(_, ast.Mult(), ast.Constant(0)):
                return _NOTHING
            case ast.Call(ast.Name("print"), arguments):  # it may stand where `return` should
                of(*arguments, loop=False)
                return _NOTHING
            case ast.Expr(ast.Call(callee)) if _ONLY_SHOWS.match(ast.unparse(callee)):
                return _NOTHING
            case ast.Call(ast.Name(name), arguments, options) if name in self._functions:
                if depth >= _DEEPEST_CALL:
                    return _NOTHING
                given = [of(each) for each in arguments]
                named = {each.arg or "": of(each.value) for each in options}
                return self.call(self._functions[name], given, known | named, depth + 1, loop)
            case ast.Call(ast.Attribute(attr=word) | ast.Name(word)) if _SAME_VALUES.fullmatch(
                word
            ):
                pass
            case ast.BinOp() | ast.Call():
                return self._operation(of(*ast.iter_child_nodes(node)), loop)
            case ast.Subscript(ast.Name(name), _, ast.Load()) if loop and name not in known:
                return self._operation(frozenset([-1]), loop)  # a global, in an argument's place
            case ast.Subscript(value, _, ast.Load()) if loop:
                return self._operation(of(value), loop)
            case ast.AugAssign(target, _, value):
                return assign(self._operation(of(value), loop), target)
            case ast.Assign(targets, value):
                return assign(of(value), *targets)
            case ast.For(target, iterable) | ast.comprehension(target, iterable):
                assign(of(iterable), target)
                return of(*getattr(node, "body", []), loop=True)
            case ast.While():
                return of(*ast.iter_child_nodes(node), loop=True)
            case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses):
                return of(*clauses, item, loop=True)
        return of(*ast.iter_child_nodes(node))
