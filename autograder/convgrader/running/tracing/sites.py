"""Rewriting the student's functions so that each statement reports to the recorder."""

import ast
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TypeVar

from ...places import place_in_words
from ...wording import Message, message

RECORDER = "__recorder__"
"""The built-in name under which rewritten code finds it."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_Node = TypeVar("_Node", bound=ast.AST)


@dataclass(eq=False)
class Site:
    """One statement inside a function, or the `def` of a function."""

    place: str
    node: ast.stmt  # as the student wrote it
    parent: "Site | None"  # the statement in whose body it stands
    children: list["Site"] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.node.lineno

    def named(self, line: int = 0) -> Message:
        """Return how a sentence refers to its first line, or to another of its lines."""
        return message("trace.line", line or self.line, place_in_words(self.place))

    @property
    def lines(self) -> range:
        """Its own lines, without those of its body."""
        match self.node:
            case ast.If(head) | ast.While(head) | ast.For(iter=head):
                return range(self.line, (head.end_lineno or self.line) + 1)
        if body := getattr(self.node, "body", None):
            return range(self.line, max(body[0].lineno, self.line + 1))
        return range(self.line, (self.node.end_lineno or self.line) + 1)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, _FUNCTIONS)

    @property
    def name(self) -> str:
        """The name of the function that it defines, if it is a `def`."""
        return self.node.name if isinstance(self.node, _FUNCTIONS) else ""

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, (ast.For, ast.While))

    @property
    def is_return(self) -> bool:
        return isinstance(self.node, ast.Return)

    @property
    def only_renames(self) -> bool:
        """It only gives further names to variables, as in `a, p = x, padding`."""
        match self.node:
            case ast.Assign([ast.Name() | ast.Tuple()], value) if not self.loops:
                parts = value.elts if isinstance(value, ast.Tuple) else [value]
                return all(isinstance(each, ast.Name) for each in parts)
        return False

    @cached_property
    def may_change_what_it_reads(self) -> bool:
        """True for a statement such as `rows.append(row)` or `del rows[0]`."""
        match self.node:
            case (
                ast.Expr(ast.Call())
                | ast.Delete()
                | ast.Assign(_, ast.Call(ast.Attribute(_, "pop")))
            ):
                return True
        return False

    @cached_property
    def function(self) -> "Site":
        return self if self.is_function or not self.parent else self.parent.function

    @property
    def loops(self) -> list["Site"]:
        """The loops of its function in whose bodies it stands, the innermost first."""
        if self.is_function or not self.parent:
            return []
        if self.parent.is_loop and self.node in self.parent.node.body:  # type: ignore[attr-defined]
            return [self.parent, *self.parent.loops]
        return self.parent.loops

    def descendants(self) -> list["Site"]:
        return [each for child in self.children for each in (child, *child.descendants())]


SITES: list[Site] = []
SUBSCRIPTS: list[ast.Subscript] = []
"""Rewritten code refers to both by position."""


def _copied(node: _Node) -> _Node:
    """Return a node with the same children, whose fields can be changed."""
    fields = {k: list(v) if isinstance(v, list) else v for k, v in vars(node).items()}
    return type(node)(**fields)


class _Copier(ast.NodeTransformer):
    """A transformer that leaves the student's tree as it is, since the report describes that."""

    def generic_visit(self, node: _Node) -> _Node:
        copy = _copied(node)
        super().generic_visit(copy)
        return copy


def traced(statement: ast.stmt, place: str) -> ast.stmt:
    """Return a top-level statement, with every function in it rewritten."""

    class TopLevel(_Copier):
        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
            return _rewritten(node, place, None)[-1]

    rewritten: ast.stmt = TopLevel().visit(statement)
    return ast.fix_missing_locations(rewritten)


def label_of(node: ast.AST) -> str:
    """Return `name` or `self.name` for those two kinds of variable, and nothing for the rest."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


@cache
def nodes_in(statement: ast.stmt) -> list[ast.AST]:
    """Return all of a statement's nodes, each before those within it."""
    return list(ast.walk(statement))


@cache
def outer_names(function: ast.stmt) -> set[str]:
    """Return the names that a function declares `global` or `nonlocal`."""
    declarations = [e for e in nodes_in(function) if isinstance(e, (ast.Global, ast.Nonlocal))]
    return {name for each in declarations for name in each.names}


def _report(event: str, *arguments: ast.expr | int | str) -> ast.expr:
    given = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Attribute(ast.Name(RECORDER, ast.Load()), event, ast.Load()), given, [])


def _values_of(labels: list[str]) -> ast.expr:
    """Return the code of a dict from each label to its present value."""
    values: list[ast.expr] = []
    for label in labels:
        name, _, attribute = label.partition(".")
        variable = ast.Name(name, ast.Load())
        values.append(ast.Attribute(variable, attribute, ast.Load()) if attribute else variable)
    return ast.Dict([ast.Constant(each) for each in labels], values)


def _assigned(target: ast.expr) -> list[str]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [label for each in target.elts for label in _assigned(each)]
    if isinstance(target, ast.Starred):
        return _assigned(target.value)
    return [label_of(target)] if label_of(target) else []


def _rewritten(node: ast.stmt, place: str, parent: Site | None) -> list[ast.stmt]:
    """Return the statements that do what `node` does, and report it."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Global() | ast.Nonlocal() | ast.ClassDef():
            return [node]
    site, number = Site(place, node, parent), len(SITES)
    SITES.append(site)
    if parent:
        parent.children.append(site)
    new = _with_rewritten_parts(site, number)
    before: list[ast.stmt] = [ast.Expr(_report("begin", number))]
    after: list[ast.stmt] = []
    match new:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            names = [each.arg for each in ast.walk(new.args) if isinstance(each, ast.arg)]
            entering = ast.Expr(_report("enter", number, _values_of(names)))
            new.body = [entering, ast.Try(new.body, [], [], [ast.Expr(_report("leave", number))])]
            before = []
        case ast.For():
            new.iter = _report("loop_over", number, new.iter)
            targets = _values_of(_assigned(new.target))
            new.body.insert(0, ast.Expr(_report("enter", number, targets)))
        case ast.While():
            new.body.insert(0, ast.Expr(_report("enter", number, _values_of([]))))
        case ast.Return():
            new.value = _report("give_back", number, new.value or ast.Constant(None))
        case ast.Assign(targets):
            labels = [label for each in targets for label in _assigned(each)]
            after = [ast.Expr(_report("end", number, _values_of(labels)))]
        case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
            after = [ast.Expr(_report("end", number, _values_of(_assigned(target))))]
        case ast.Delete():
            after = [ast.Expr(_report("end", number, _values_of([])))]
        case ast.Expr(value):
            if not (isinstance(value, ast.Call) and label_of(value.func) == "print"):
                new.value = _report("discard", number, value)
            after = [ast.Expr(_report("end", number, _values_of([])))]
    return [ast.copy_location(each, node) for each in (*before, new, *after)]


def _with_rewritten_parts(site: Site, number: int) -> ast.stmt:
    """Return a copy of the statement, whose expressions and bodies report what they do."""

    def rewritten_part(part: object) -> list[object]:
        if isinstance(part, ast.stmt):
            return [*_rewritten(part, site.place, site)]
        if isinstance(part, (ast.ExceptHandler, ast.match_case)):
            branch = _copied(part)
            branch.body = [e for old in part.body for e in _rewritten(old, site.place, site)]
            if isinstance(part, ast.ExceptHandler):
                caught = ast.Expr(_report("catch", part.lineno))
                branch.body.insert(0, ast.copy_location(caught, part))
            return [branch]
        if isinstance(part, ast.expr) and not site.is_function:
            return [_Reads(number, part).visit(part)]
        return [part]

    new = _copied(site.node)
    for name, value in ast.iter_fields(site.node):
        if isinstance(value, list):
            setattr(new, name, [each for part in value for each in rewritten_part(part)])
        elif name != "annotation":
            setattr(new, name, rewritten_part(value)[0])
    return new


class _Reads(_Copier):
    """Makes an expression report each variable that it reads, and each entry that it indexes."""

    def __init__(self, number: int, expression: ast.expr) -> None:
        self._number = number
        # A comprehension's or a lambda's variable is not the function's own of that name.
        self._inner: set[str] = set()
        for node in ast.walk(expression):
            if isinstance(node, ast.comprehension):
                self._inner.update(_assigned(node.target))
            elif isinstance(node, ast.arg):
                self._inner.add(node.arg)

    def _variable(self, node: ast.Name | ast.Attribute) -> ast.AST:
        if label_of(node) not in ("", *self._inner) and isinstance(node.ctx, ast.Load):
            return ast.copy_location(_report("read", self._number, label_of(node), node), node)
        return node if label_of(node) else self.generic_visit(node)

    visit_Name = visit_Attribute = _variable

    def visit_Call(self, node: ast.Call) -> ast.AST:
        # The name of a function is no value to show, and `super()` works only as it is written.
        node = _copied(node)
        if not isinstance(node.func, ast.Name):
            node.func = self.visit(node.func)
        node.args = [self.visit(each) for each in node.args]
        node.keywords = [self.visit(each) for each in node.keywords]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_of_a_variable = label_of(node.value) or isinstance(node.value, ast.Subscript)
        if not is_of_a_variable or isinstance(node.ctx, ast.Del):
            return self.generic_visit(node)
        SUBSCRIPTS.append(node)
        number = len(SUBSCRIPTS) - 1
        node = self.generic_visit(node)
        node.value = ast.copy_location(_report("index", self._number, number, node.value), node)
        return node
