"""Splitting a cell into top-level statements, so that a bad one costs only itself.

Parsing can take any amount of time and memory, so student code comes here only in a child.
"""

import ast
import copy
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..wording import Message, Text, message

_RUNS_ITS_BODY = ("time", "timeit", "capture", "prun")
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_STATEMENT_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)[^\s#)\]}]", re.MULTILINE)
_DEFINITION = re.compile(r"(def|class|import) ")
_TOKEN = re.compile(
    r"#[^\n]*|\\\n|[\[\](){}\n]"
    r"""|('''|\"\"\")(?:\\.|[^\\])*?\1|(['"])(?:\\.|[^\\\n])*?\2""",
    re.DOTALL,
)
_MAGIC = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<target>\w[\w, ]*= *)?(?P<mark>[%!]+)(?P<name>\w*) *"
    r"(?P<rest>(?:.*\\\n)*.*)|\?.*|[\w.*]+\?+[ \t]*(?=\n|\Z))\n?"
)
_PROMPT = re.compile(r"^[ \t]*(>>>|In \[\d+\]:|\.\.\.:?)( |$)", re.MULTILINE)
_FIRST_PROMPT = re.compile(r"\s*(>>>|In \[\d+\]:) ")
_FIRST_INDENT = re.compile(r"(?:[ \t]*\n)*([ \t]+)[^\s#]")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")


@dataclass(frozen=True)
class Unparsed:
    """A stretch of code that Python cannot read."""

    first: int
    last: int
    line: int  # of the error; 0 where a limit stopped the parser
    message: Text


@dataclass(frozen=True)
class Parsed:
    node: ast.stmt
    is_under_main: bool = False  # it stood under `if __name__ == "__main__":`


def unrun_magic_of(text: str) -> str:
    """Return the name of the cell magic that starts `text`, if that keeps the cell from running."""
    magic = _CELL_MAGIC.match(text)
    return magic[1] if magic and magic[1] not in _RUNS_ITS_BODY else ""


@lru_cache(maxsize=256)  # a cell is parsed for its outline, and again to be run
def parse_cell(text: str, first_line: int = 1) -> list[Parsed | Unparsed]:
    if unrun_magic_of(text):
        return []
    if _CELL_MAGIC.match(text):
        text = text.replace("%%", "#", 1)
    # Jupyter runs a cell that was pasted with its prompts, or is indented as a whole.
    if _FIRST_PROMPT.match(text):
        text = _PROMPT.sub("", text)
    if indent := _FIRST_INDENT.match(text):
        text = re.sub(f"^{indent[1]}", "", text, flags=re.MULTILINE)
    whole = _tree(text, first_line)
    if isinstance(whole, SyntaxError):
        return list(_one_by_one(text, first_line))
    return list(_flattened(whole))


def _tree(text: str, first_line: int) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except SyntaxError as error:
        return error
    except _PARSE_ERRORS as error:
        reason = str(error) if isinstance(error, ValueError) else message("limit.nesting")
        return SyntaxError(reason)
    return (ast.increment_lineno(tree, first_line - 1) if first_line > 1 else tree).body


def _one_by_one(text: str, line: int) -> Iterator[Parsed | Unparsed]:
    start = doubtful_until = 0
    while start < len(text):
        end = len(text)
        if start < doubtful_until:
            # A stray quote or bracket swallowed what follows, so go by indentation alone here.
            end = _next_start(text, start)
        code, end = _statement(text, start, end)
        tree = _tree(code, line)
        # A docstring that is left open may be closed by one in a later function.
        swallows = code.startswith("def ") and "\ndef " in code
        if not isinstance(tree, SyntaxError) and not swallows:
            yield from _flattened(tree)
        elif end > _next_start(text, start):
            doubtful_until = end
            continue
        elif isinstance(tree, SyntaxError):
            yield from _unparsed(code, line, tree)
        line, start = line + text.count("\n", start, end), end


def _next_start(text: str, at: int) -> int:
    while found := _STATEMENT_START.search(text, at + 1):
        if text[at] != "@":
            return found.start()
        at = found.start()
    return len(text)


def _statement(text: str, at: int, limit: int) -> tuple[str, int]:
    """Return the top-level statement that starts at `at`, without magics, and where it ends."""
    lines: list[str] = []
    while at < limit:
        if lines and not lines[-1].startswith("@") and _STATEMENT_START.match(text, at):
            break
        magic = _MAGIC.match(text, at, limit)
        end = magic.end() if magic else _logical_line_end(text, at, limit)
        lines.append(_as_python(magic) if magic else text[at:end])
        at = end
    return "".join(lines), at


def _logical_line_end(text: str, at: int, limit: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, at, limit):
        if token[0] == "\n" and (depth <= 0 or _DEFINITION.match(text, token.end())):
            return token.end()
        depth += (token[0] in "([{") - (token[0] in ")]}")
    return limit


def _as_python(magic: re.Match[str]) -> str:
    """IPython's own translation takes quadratic time, and students may not have it."""
    name, rest = magic["name"] if magic["mark"] == "%" else "", magic["rest"]
    if name == "time" and rest:
        code = rest
    elif magic["target"]:
        code = "None"
    elif name == "run" and (file := re.search(r"""([\w/]+)(\.py|\.ipynb)?['"]? *$""", rest)):
        code = f"from {file[1].strip('/').replace('/', '.')} import *"
    else:
        code = "from pylab import *" if name == "pylab" else "pass"
    padding = "\n" * (magic[0].count("\n") - code.count("\n"))
    return f"{magic['indent']}{magic['target'] or ''}{code}{padding}"


def _unparsed(code: str, first: int, error: SyntaxError) -> Iterator[Parsed | Unparsed]:
    lines = code.rstrip().split("\n")
    offset = min(error.lineno or 1, len(lines)) - 1
    line, last = first + offset, first + len(lines) - 1
    if isinstance(error, IndentationError):
        # A stray space before one statement does not spoil the finished one above it.
        match before := _tree("\n".join(lines[:offset]), first):
            case [ast.FunctionDef(body=[*_, ast.Return()]) | ast.Import() | ast.Assign()]:
                yield from _flattened(before)
                first = line
    reason = error.args[0]
    if not isinstance(reason, Message):
        reason = re.sub(r" (on|\(detected at) line \d+\)?", "", error.msg)  # counted from `first`
    yield Unparsed(first, last, line, reason)


def _flattened(body: list[ast.stmt], is_under_main: bool = False) -> Iterator[Parsed | Unparsed]:
    for node in body:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from _flattened(node.body, True)
            case ast.Import() | ast.ImportFrom():
                # One missing name must not take the others on its line with it.
                for alias in node.names:
                    single = copy.copy(node)
                    single.names = [alias]
                    yield Parsed(single, is_under_main)
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic"),
                    [ast.Constant(magic), _, ast.Constant(str(code))],
                )
            ) if magic in _RUNS_ITS_BODY:  # as Jupyter exports a `%%time` cell to a script
                yield from parse_cell(textwrap.dedent(code), node.lineno)
            case ast.FunctionDef(decorator_list=[mark]) if _marimo(mark) == "cell":
                yield from _flattened([s for s in node.body if not isinstance(s, ast.Return)])
            case ast.With([ast.withitem(mark)]) if _marimo(mark) == "setup":
                yield from _flattened(node.body)
            case ast.FunctionDef(decorator_list=[mark, *rest]) if _marimo(mark) == "function":
                node.decorator_list = rest
                yield Parsed(node)
            case ast.Return():
                last = node.end_lineno or node.lineno
                yield Unparsed(node.lineno, last, node.lineno, message("stray-return"))
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case _:
                yield Parsed(node, is_under_main)


def _marimo(mark: ast.expr) -> str:
    """marimo saves each cell of a notebook inside `@app.cell`, or the like."""
    match mark.func if isinstance(mark, ast.Call) else mark:
        case ast.Attribute(ast.Name("app"), kind):
            return kind
    return ""


def without_prose(text: str) -> str:
    """Return the code without comments and docstrings, even if it does not parse."""
    return re.sub(r"(?s)(\"\"\"|''').*?\1|#[^\n]*", "", text)


def is_empty(function: ast.FunctionDef | ast.ClassDef) -> bool:
    """Return True for a skeleton, which does nothing but perhaps raise NotImplementedError."""
    is_class = isinstance(function, ast.ClassDef)
    if is_class and not any(isinstance(each, ast.FunctionDef) for each in function.body):
        return False  # it may have inherited everything

    def does_nothing(node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
                return True
            case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
                return error == "NotImplementedError"
            case ast.FunctionDef():
                return is_class and is_empty(node)
        return False

    return all(map(does_nothing, function.body))
