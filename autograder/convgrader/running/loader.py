"""Running a plan's statements into fresh modules, in the child."""

from __future__ import annotations
import __future__

import ast
import inspect
import os
import random
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from ..reading.syntax import Parsed, parse_cell
from .environment import students_builtins
from .printing import IS_MUTED, Sink, with_prints_muted

Ask = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]
"""Has the grader answer a call of an earlier exercise."""


@lru_cache(maxsize=1024)
def _compiled(place: str, text: str, first_line: int, number: int) -> CodeType:
    part = parse_cell(text, first_line)[number]
    assert isinstance(part, Parsed)
    node = with_prints_muted(part.node) if "print" in text else part.node
    # An annotation that names something missing is harmless, unless a decorator reads it.
    flags = 0 if getattr(node, "decorator_list", []) else __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
    return code


class Loader:
    def __init__(self, packages: Collection[str], sink: Sink, ask: Ask) -> None:
        self._ask, self._modules = ask, dict[str, ModuleType]()
        self._builtins = students_builtins(packages, self._modules) | {IS_MUTED: sink.is_muted}
        self._exercises: Sequence[str] = ()
        self._callees: Mapping[str, dict[str, Any]] = {}

    @property
    def main(self) -> dict[str, Any]:
        return vars(self._modules["__main__"])

    def begin(
        self, helpers: Sequence[str], exercises: Sequence[str], callees: dict[str, dict[str, Any]]
    ) -> None:
        """`callees` are the exercises whose calls go to the grader."""
        for name, module in self._modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]
        self._modules.clear()
        sys.modules.pop("__main__", None)
        for name in ["__main__", *sorted(helpers)]:
            self._module(name)
        self._exercises, self._callees = exercises, callees
        for name in callees:
            self.main[name] = _StandIn(name, self._ask, None, **callees[name])
        # A regrade repeats exactly, even for code that draws random numbers.
        random.seed(0)
        np.random.seed(0)

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = self._modules[name] = ModuleType(name)
            package, _, last = name.rpartition(".")
            file = os.path.abspath(f"{'submission' if name == '__main__' else last}.py")
            vars(module).update(__builtins__=self._builtins, __file__=file, __package__=package)
            sys.modules.setdefault(name, module)
            if package:
                vars(self._module(package)).update({last: module}, __path__=[], __package__=package)
        return self._modules[name]

    def run(self, module: str, cell: Sequence[Any], number: int, protected: Sequence[str]) -> None:
        namespace = vars(self._modules[module])
        before = {n: namespace[n] for n in [*protected, *self._exercises] if n in namespace}
        try:
            exec(_compiled(*cell, number), namespace)
        finally:
            for name, value in before.items():
                # A value that cannot be called is no new answer.
                if name in protected or not callable(namespace.get(name)):
                    namespace[name] = value
            for name, callee in self._callees.items():
                if callable(own := namespace.get(name)) and not isinstance(own, _StandIn):
                    namespace[name] = _StandIn(name, self._ask, own, **callee)


class _StandIn:
    """Takes calls as the student's own function does, and passes them on as the reference does."""

    def __init__(
        self,
        name: str,
        ask: Ask,
        own: Callable[..., Any] | None,
        parameters: Sequence[str],
        header: str,
    ) -> None:
        """`header` stands for a definition that cannot be run."""
        self.__name__, self._ask, self._own, self._parameters = name, ask, own, parameters
        try:
            self._signature = inspect.signature(eval(f"lambda {header}: 0") if header else own)  # type: ignore[arg-type]
        except Exception:
            self._signature = inspect.Signature()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not options and len(arguments) <= len(self._parameters):
            return self._ask(self.__name__, arguments, options)
        try:
            given = self._signature.bind(*arguments, **options).arguments
        except TypeError:
            return self._ask(self.__name__, arguments, options)
        named = {}
        for position, own in enumerate(self._signature.parameters.values()):
            if own.name not in given:
                continue
            if own.kind in (own.VAR_POSITIONAL, own.VAR_KEYWORD):
                return self._ask(self.__name__, arguments, options)
            if own.name in self._parameters or position < len(self._parameters):
                name = own.name if own.name in self._parameters else self._parameters[position]
                named[name] = given[own.name]
            elif self._own and not np.array_equal(given[own.name], own.default):
                return self._own(*arguments, **options)  # the reference has no such setting
        return self._ask(self.__name__, (), named)
