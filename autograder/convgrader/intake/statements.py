"""Splitting code into top-level statements, so that a bad one costs only itself."""

import __future__

import ast
import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from types import CodeType

from convgrader.course.handout import is_unfinished
from convgrader.kit.document import printable
from convgrader.kit.findings import Frame

_STARTS_A_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_RUNS_ITS_BODY = ("time", "timeit", "capture", "prun")
_HOLDS_MAGIC = re.compile(r"(^|=)[ \t]*[%!]|^[ \t]*\?|\?[ \t]*$", re.MULTILINE)
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_MOST_PARSES = 200
MOST_STATEMENTS = 2000


@dataclass(frozen=True, eq=False)
class Statement:
    at: Frame
    text: str
    code: CodeType
    binds: frozenset[str]
    reads: frozenset[str]
    imports: frozenset[str]  # the packages, by their first name
    is_definition: bool
    is_skeleton: bool


@dataclass(frozen=True)
class Mistyped:
    """A stretch of code that Python cannot read."""

    at: Frame
    message: str
    defines: frozenset[str]


def parse(place: str, text: str) -> tuple[Statement | Mistyped, ...]:
    # Most cells are the handout's own, and the same for the whole class.
    return (_parse_remembering if len(text) < 2000 else _parse)(place, text)


def _parse(place: str, text: str) -> tuple[Statement | Mistyped, ...]:
    if magic := re.match(r"\s*%%(\w+)", text):
        if magic[1] not in _RUNS_ITS_BODY:
            return ()
        text = text.replace("%%", "#", 1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return tuple(islice(_Parser(place, text).run(), MOST_STATEMENTS + 1))


_parse_remembering = lru_cache(maxsize=256)(_parse)


class _Parser:
    def __init__(self, place: str, text: str) -> None:
        self.place, self.lines, self.parses = place, text.split("\n"), 0

    def run(self) -> Iterator[Statement | Mistyped]:
        start, count = 0, len(self.lines)
        while start < count:
            # Shorten the stretch until it parses; what follows it is then the faulty statement.
            end, tree = count, self.tree(start, count)
            while isinstance(tree, SyntaxError) and self.parses < self.allowance():
                end = self.statement_start(start, min(end, tree.lineno or end) - 1)
                tree = self.tree(start, end)
            if isinstance(tree, SyntaxError):
                yield self.mistyped(start, count, tree)
                return
            yield from self.statements(tree)
            start = self.statement_end(end)
            if end < count:
                yield from self.faulty(end, start)

    def allowance(self) -> int:
        return _MOST_PARSES if sum(map(len, self.lines)) < 100_000 else 10

    def statement_start(self, floor: int, line: int) -> int:
        starts = (i for i in range(line, floor, -1) if _STARTS_A_STATEMENT.match(self.lines[i]))
        return next((i for i in starts if not self.lines[i - 1].startswith("@")), floor)

    def statement_end(self, start: int) -> int:
        for i in range(start + 1, len(self.lines)):
            if _STARTS_A_STATEMENT.match(self.lines[i]) and not self.lines[i - 1].startswith("@"):
                return i
        return len(self.lines)

    def tree(self, start: int, end: int, text: str | None = None) -> ast.Module | SyntaxError:
        self.parses += 1
        try:
            return ast.parse("\n" * start + (text or "\n".join(self.lines[start:end])))
        except _PARSE_ERRORS as error:
            return _as_syntax_error(error)

    def faulty(self, start: int, end: int) -> Iterator[Statement | Mistyped]:
        text = "\n".join(self.lines[start:end])
        if text.startswith(("%", "!")):
            text = re.sub(
                r"^%run +(?:-i +)?(?:\./)?(\w+)(\.py)? *$", r"from \1 import *", text, flags=re.M
            )
            text = re.sub(r"^%pylab.*", "from pylab import *", text)
            text = re.sub(r"^%time +|^[%!].*", "", text) + "\n"
        elif _HOLDS_MAGIC.search(text) and len(text) < 20_000:
            text = _without_magics(text)
        tree = self.tree(start, end, text)
        if not isinstance(tree, SyntaxError):
            yield from self.statements(tree)
        elif finished := self.function_before(start, tree):
            yield from self.statements(finished)
            yield self.mistyped((tree.lineno or 1) - 1, end, tree)
        else:
            yield self.mistyped(start, end, tree)

    def function_before(self, start: int, error: SyntaxError) -> ast.Module | None:
        """A finished function, where the fault is a stray space before the statement after it."""
        if not isinstance(error, IndentationError) or "unindent" not in error.msg:
            return None
        match self.tree(start, (error.lineno or 1) - 1):
            case ast.Module([ast.FunctionDef(body=[*_, ast.Return()])]) as finished:
                return finished
        return None

    def mistyped(self, start: int, end: int, error: SyntaxError) -> Mistyped:
        names = re.findall(r"^[ \t]*def +(\w+)", "\n".join(self.lines[start:end]), re.MULTILINE)
        return Mistyped(self.frame(error.lineno or start + 1), error.msg, frozenset(names))

    def frame(self, line: int) -> Frame:
        code = "".join(self.lines[line - 1 : line])[:200].strip()
        return Frame(self.place, line, code=printable(code))

    def statements(self, tree: ast.Module) -> Iterator[Statement | Mistyped]:
        for node in tree.body:
            if (body := _magic_body(node)) is not None:
                yield from parse(self.place, "\n" * node.lineno + body)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                # One missing name must not take the others on its line with it.
                for alias in node.names:
                    single = copy.copy(node)
                    single.names = [alias]
                    yield self.compiled(single)
            elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                yield self.compiled(node)

    def compiled(self, node: ast.stmt) -> Statement | Mistyped:
        first, last = node.lineno, node.end_lineno or node.lineno
        try:
            # An annotation that names something missing is harmless, unless a decorator reads it.
            flags = (
                0 if getattr(node, "decorator_list", []) else __future__.annotations.compiler_flag
            )
            code = compile(ast.Module([node], []), self.place, "exec", flags, dont_inherit=True)
            binds, skeleton = (
                _binds(node),
                isinstance(node, ast.FunctionDef) and is_unfinished(node),
            )
        except _PARSE_ERRORS as error:
            return self.mistyped(first - 1, last, _as_syntax_error(error))
        text = "\n".join(self.lines[first - 1 : last]).rstrip()[:5000]
        imports = frozenset[str]()
        if isinstance(node, ast.Import | ast.ImportFrom):
            text = ast.unparse(node)
            imports = frozenset([re.split(r"[ .]", text)[1]])
        defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef)
        reads = frozenset(_names(code))
        return Statement(self.frame(first), text, code, binds, reads, imports, defines, skeleton)


def _as_syntax_error(error: Exception) -> SyntaxError:
    if isinstance(error, SyntaxError):
        return error
    return SyntaxError(str(error) if isinstance(error, ValueError) else "it is nested too deeply")


def _without_magics(text: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and rarely needed

    try:
        return str(TransformerManager().transform_cell(text))
    except Exception:  # it has no contract for code that is not Python
        return text


def _magic_body(node: ast.stmt) -> str | None:
    """The code in a `%%time` cell, as Jupyter's export to a script writes it."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), _, ast.Constant(str(body))],
            )
        ) if magic in _RUNS_ITS_BODY:
            return body
    return None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _binds(node: ast.AST) -> frozenset[str]:
    """The global names that a statement sets, or writes into."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AsyncFunctionDef(name):
            return frozenset([name])
        case ast.alias(name, alias):
            return frozenset([alias or name.partition(".")[0]])
        case ast.Name(name, ast.Store()):
            return frozenset([name])
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return frozenset([name])
    return frozenset().union(*map(_binds, ast.iter_child_nodes(node)))
