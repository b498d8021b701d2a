"""What each top-level statement does with global names, as plain data."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal

from ..wording import Message, Text
from .syntax import Parsed, Unparsed, is_empty, parse_cell

Names = frozenset[str]
Kind = Literal[
    "function", "skeleton", "class", "import", "assignment", "block", "other", "unparsed"
]
_NONE: Names = frozenset()
_NAMED_IN_TEXT = re.compile(
    r"^[ \t]*(?i:def|class|function) +(\w+)|^(\w+)(?: *=(?!=)|\([\w, ]*\):)", re.MULTILINE
)


@dataclass(frozen=True)
class Outline:
    """`now` is when the statement runs; `later` is when a function that it made is called."""

    first: int
    last: int
    kind: Kind
    binds: Names = _NONE
    defines: Names = _NONE  # by `def` or `class`
    imports: Names = _NONE  # the names that it binds by importing
    stores: Names = _NONE  # `name[i] = ...`, `name.a = ...`
    updates: Names = _NONE  # `name.method(...)`, with the result unused
    calls: Names = _NONE  # "" stands for a callee that is no plain name
    reads: Names = _NONE
    later_reads: Names = _NONE
    later_stores: Names = _NONE  # also `global name`
    later_updates: Names = _NONE
    # A slot is an argument's position or keyword: `f(a, to=b)` passes "f 0 a" and "f to b".
    passes: Names = _NONE  # "function slot name", for each argument that is a bare name
    later_passes: Names = _NONE
    changed_slots: Names = _NONE  # the parameters on which its function sets attributes
    forwarded_slots: Names = _NONE  # "slot function slot": its function passes a parameter on
    attributes: Names = _NONE  # also the names that it takes from modules
    modules: Names = _NONE  # imported now or later; a relative one starts with dots
    stars: Names = _NONE  # the modules in `from module import *`
    is_under_main: bool = False
    error_line: int = 0
    error: Text = ""

    def as_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        if isinstance(self.error, Message):
            values["error"] = vars(self.error)
        return {k: sorted(v) if isinstance(v, frozenset) else v for k, v in values.items() if v}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Outline":
        values: Any = {k: frozenset(v) if isinstance(v, list) else v for k, v in data.items()}
        if isinstance(values.get("error"), dict):
            values["error"] = Message(**values["error"])
        return cls(**values)


def outline_cell(text: str, first_line: int = 1) -> list[Outline]:
    lines = text.split("\n")
    outlines: list[Outline] = []
    for part in parse_cell(text, first_line):
        if isinstance(part, Parsed):
            outlines.append(outline_of(part))
        else:
            code = "\n".join(lines[part.first - first_line : part.last - first_line + 1])
            outlines.append(unparsed_outline(part, code))
    return outlines


def unparsed_outline(part: Unparsed, code: str) -> Outline:
    named = frozenset(defined or assigned for defined, assigned in _NAMED_IN_TEXT.findall(code))
    return Outline(
        *(part.first, part.last, "unparsed", named),
        error_line=part.line,
        error=part.message,
    )


def outline_of(parsed: Parsed) -> Outline:
    node, scope = parsed.node, _Scope()
    scope.visit(node)
    kind: Kind = "other"
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and is_empty(node):
        kind = "skeleton"
    elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        kind = "class" if isinstance(node, ast.ClassDef) else "function"
    elif isinstance(node, (ast.Import, ast.ImportFrom)):
        kind = "import"
    elif isinstance(node, ast.Assign) or (isinstance(node, ast.AnnAssign) and node.value):
        kind = "assignment"
    elif hasattr(node, "body"):
        kind = "block"
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    names: Any = {key: frozenset(value) for key, value in scope.names.items()}
    last = node.end_lineno or first
    return Outline(first, last, kind, is_under_main=parsed.is_under_main, **names)


def _root(node: ast.AST) -> str:
    """Return the name at the start of `name.a[i].b`, or "" if there is none."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return ""  # what a function gives is not that function
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _bare_arguments(call: ast.Call) -> list[str]:
    """Return "function slot name" for each argument that is a name and nothing more."""
    if not isinstance(call.func, ast.Name):
        return []
    arguments = [*enumerate(call.args), *((each.arg, each.value) for each in call.keywords)]
    return [
        f"{call.func.id} {slot} {value.id}"
        for slot, value in arguments
        if isinstance(value, ast.Name)
    ]


def _slots(parameters: ast.arguments) -> dict[str, list[str]]:
    """Return for each parameter the slots through which a call can fill it."""
    slots = {each.arg: [each.arg] for each in parameters.kwonlyargs}
    for position, each in enumerate([*parameters.posonlyargs, *parameters.args]):
        slots[each.arg] = [str(position), each.arg]
    return slots


_LATER = {"reads": "later_reads", "stores": "later_stores", "updates": "later_updates"}
_NOT_VARIABLES = ("attributes", "modules")
_NOT_INHERITED = ("binds", "defines", "imports", "changed_slots", "forwarded_slots")


class _Scope:
    """Gathers the fields of an Outline for one scope."""

    def __init__(self) -> None:
        self.names: dict[str, set[str]] = defaultdict(set)
        self.declared_global: set[str] = set()

    def visit(self, *nodes: ast.AST | None) -> None:
        # A long sum is a deep tree, so only a nested scope recurses.
        pending = [node for node in nodes if node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Del):
                    self.names["reads" if isinstance(node.ctx, ast.Load) else "binds"].add(node.id)
            else:
                pending += self._note(node)

    def _note(self, node: ast.AST) -> Iterable[ast.AST]:
        """Record what `node` itself does, and give the parts that are still to be visited."""
        names = self.names
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            if isinstance(node, ast.Attribute):
                names["attributes"].add(node.attr)
            if not isinstance(node.ctx, ast.Load):
                names["stores"].add(_root(node))
        elif isinstance(node, ast.Call):
            names["calls"].add(node.func.id if isinstance(node.func, ast.Name) else "")
            names["stores"].update(_root(each.value) for each in node.keywords if each.arg == "out")
            if isinstance(node.func, ast.Name) and node.func.id == "setattr":
                names["stores"].update(map(_root, node.args[:1]))
            names["passes"].update(_bare_arguments(node))
        elif isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
            own = {n.id for g in node.generators for n in ast.walk(g.target) if type(n) is ast.Name}
            self._nested(ast.iter_child_nodes(node), own)
            return [node.generators[0].iter]
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            return self._function(node)
        elif not isinstance(node, ast.expr):
            return self._note_statement(node)
        return ast.iter_child_nodes(node)

    def _note_statement(self, node: ast.AST) -> Iterable[ast.AST]:
        names = self.names
        match node:
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                names["updates"].add(_root(method))
            case ast.AugAssign(ast.Name(name)):
                names["reads"].add(name)
            case ast.AnnAssign(target, _, value):
                return [target, value] if value else []
            case ast.Global(declared):
                self.declared_global.update(declared)
            case ast.ExceptHandler(_, str(name)) | ast.MatchAs(_, str(name)):
                names["binds"].add(name)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.ClassDef(name):
                self._define(name, node.decorator_list)
                self._nested(node.body, set())
                return [*node.decorator_list, *node.bases, *node.keywords]
        return ast.iter_child_nodes(node)

    def _define(self, name: str, decorators: list[ast.expr]) -> None:
        self.names["binds"].add(name)
        self.names["defines"].add(name)
        self.names["calls"].update(map(_root, decorators))
        self.names["updates"].update(_root(d) for d in decorators if not isinstance(d, ast.Name))
        # One that is given a class, as in `@add_to(Layer)`, may make this a method of it.
        given = [_root(each) for d in decorators if isinstance(d, ast.Call) for each in d.args]
        self.names["stores"].update(each for each in given if each[:1].isupper())

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                self.names["modules"].add(module)
                if alias.name == "*":
                    self.names["stars"].add(module)
                    continue
                prefix = f"{module}." if node.module else module
                self.names["modules"].add(prefix + alias.name)
                self.names["attributes"].add(alias.name)
            else:
                self.names["modules"].add(alias.name)
            bound = alias.asname or alias.name.partition(".")[0]
            self.names["binds"].add(bound)
            self.names["imports"].add(bound)

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[ast.AST]:
        inner, given = _Scope(), node.args
        inner.visit(*(node.body if isinstance(node.body, list) else [node.body]))
        listed = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
        parameters = [each for each in listed if each]
        local = (inner.names["binds"] | {each.arg for each in parameters}) - inner.declared_global
        self.names["later_stores"] |= inner.names["binds"] & inner.declared_global
        for now, later in _LATER.items():
            self.names[later] |= (inner.names[now] | inner.names[later]) - local
        for key in _NOT_VARIABLES:
            self.names[key] |= inner.names[key]
        self._note_parameters(given, inner, local)
        evaluated = [*given.defaults, *given.kw_defaults]
        if not isinstance(node, ast.Lambda):
            self._define(node.name, node.decorator_list)
            if node.decorator_list:  # only then are its annotations evaluated
                evaluated += [*node.decorator_list, node.returns]
                evaluated += [each.annotation for each in parameters]
        return [each for each in evaluated if each]

    def _note_parameters(self, parameters: ast.arguments, body: "_Scope", local: set[str]) -> None:
        """Record which parameters a function changes, and which names it passes to others."""
        # A parameter that is bound anew no longer holds what the caller gave.
        slots = {k: v for k, v in _slots(parameters).items() if k not in body.names["binds"]}
        for name in body.names["stores"] | body.names["later_stores"]:
            self.names["changed_slots"].update(slots.get(name, []))
        for passed in body.names["passes"] | body.names["later_passes"]:
            function, slot, name = passed.split()
            if name not in local:
                self.names["later_passes"].add(passed)
            for own_slot in slots.get(name, []):
                self.names["forwarded_slots"].add(f"{own_slot} {function} {slot}")

    def _nested(self, nodes: Iterable[ast.AST], own: set[str]) -> None:
        """Add the names of a scope that runs at once: a class's body, or a comprehension."""
        inner = _Scope()
        inner.visit(*nodes)
        for key, names in inner.names.items():
            if key not in _NOT_INHERITED:
                self.names[key] |= names if key in _NOT_VARIABLES else names - own
