"""Executing a plan's statements into fresh modules, in the child."""

import __future__

import ast
import contextlib
import inspect
import os
import random
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from ...reading.syntax import Parsed, parse_cell
from ..calling import call
from ..tracing.recorder import CallRecorder
from ..tracing.sites import RECORDER, traced
from ..watching import WATCHER, Watcher, watched
from ..wire import encode
from . import pytorch
from .environment import students_builtins
from .packages import outside_an_answer
from .printing import HAS_WORKED, IS_MUTED, Sink, with_prints_muted
from .pruning import pruned
from .stub_modules import is_stub

Ask = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]
"""Has the grader answer a call of an earlier exercise."""

_REWRITINGS = {"traced": traced, "watched": watched}

used_own: list[str] = []  # the callees that a call went to after all


@lru_cache(maxsize=1024)
def _compiled(
    place: str,
    text: str,
    first_line: int,
    number: int,
    wanted: tuple[str, ...],
    suspects: tuple[str, ...],
    rewriting: str,
) -> CodeType:
    part = parse_cell(text, first_line)[number]
    assert isinstance(part, Parsed)
    node = pruned(part.node, wanted, suspects) if wanted else part.node
    node = _REWRITINGS[rewriting](node, place) if rewriting else node
    node = with_prints_muted(node) if "print" in text else node
    # An annotation that names something missing is harmless, unless a decorator reads it.
    flags = 0 if getattr(node, "decorator_list", []) else __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
    return code


class StatementExecutor:
    def __init__(self, packages: Collection[str], sink: Sink, ask: Ask) -> None:
        self._ask, self._modules = ask, dict[str, ModuleType]()
        self._builtins = students_builtins(packages, self._modules)
        self._builtins |= {IS_MUTED: sink.is_muted, HAS_WORKED: sink.proven.add}
        self.recorder = self._builtins[RECORDER] = CallRecorder()
        self.watcher = self._builtins[WATCHER] = Watcher()
        self._folder, self._stream, self._error_modes = os.getcwd(), sink.stream, np.geterr()
        self._exercises: Sequence[str] = ()
        self._callees: Mapping[str, Sequence[Any]] = {}

    @property
    def main(self) -> dict[str, Any]:
        return vars(self._modules["__main__"])

    def begin(self, helpers: list[str], exercises: list[str], callees: dict[str, Any]) -> None:
        """Start a plan afresh, with empty modules and reset random seeds.

        `callees` has the parameters and header of each exercise whose calls go to the grader.
        """
        for name, module in self._modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]
        self._modules.clear()
        sys.modules.pop("__main__", None)
        for name in ["__main__", *sorted(helpers)]:
            self._module(name)
        self._exercises, self._callees = exercises, callees
        for name in callees:
            self.main[name] = _ReferenceProxy(name, self._ask, None, *callees[name])
        # What an earlier answer changed must not reach this one.
        os.chdir(self._folder)
        np.seterr(**self._error_modes)
        sys.stdout = sys.stderr = self._stream
        # A regrade repeats exactly, even for code that draws random numbers.
        random.seed(0)
        np.random.seed(0)
        if pytorch.is_loaded():
            pytorch.reset()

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

    def run(
        self,
        module: str,
        cell: Sequence[Any],
        number: int,
        protected: Sequence[str],
        wanted: Sequence[str],
        rewriting: str,
    ) -> None:
        namespace = vars(self._modules[module])
        before = {n: namespace[n] for n in [*protected, *self._exercises] if n in namespace}
        # An experiment uses an exercise, or compares with a library that is not here.
        absent = [n for n, value in namespace.items() if is_stub(value)] if wanted else []
        try:
            suspects = (*self._exercises, *absent)
            code = _compiled(*cell, number, tuple(wanted), suspects, rewriting)
            outside_an_answer(partial(exec, code, namespace))
        finally:
            for name, value in before.items():
                # A value that cannot be called is no new answer.
                if name in protected or not callable(namespace.get(name)):
                    namespace[name] = value
            for name, callee in self._callees.items():
                if callable(own := namespace.get(name)) and not isinstance(own, _ReferenceProxy):
                    namespace[name] = _ReferenceProxy(name, self._ask, own, *callee)


class _ReferenceProxy:
    """Takes calls as the student's own function does, and passes them on as the reference does."""

    def __init__(
        self,
        name: str,
        ask: Ask,
        own: Callable[..., Any] | None,
        parameters: Sequence[str],
        header: str,
    ) -> None:
        """`header` is its parameters as written, since `own` may be missing or wrapped."""
        self.__name__, self._ask, self._own, self._parameters = name, ask, own, parameters
        self._signature = inspect.Signature()
        with contextlib.suppress(Exception):
            self._signature = inspect.signature(own) if own else self._signature
        with contextlib.suppress(Exception):
            if header:
                self._signature = inspect.signature(eval(f"lambda {header}: 0", {}))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not options and len(arguments) <= len(self._parameters):
            return self._ask(self.__name__, arguments, options)
        try:
            given = self._signature.bind(*arguments, **options).arguments
        except TypeError:
            return self._ask(self.__name__, arguments, options)
        named, extras = {}, []
        for position, own in enumerate(self._signature.parameters.values()):
            if own.name not in given:
                continue
            if own.kind in (own.VAR_POSITIONAL, own.VAR_KEYWORD):
                return self._ask(self.__name__, arguments, options)
            if own.name in self._parameters or position < len(self._parameters):
                name = own.name if own.name in self._parameters else self._parameters[position]
                named[name] = given[own.name]
            elif not np.array_equal(given[own.name], own.default):
                extras.append(own.name)
        if extras and self._own:
            usual = {key: value for key, value in given.items() if key not in extras}
            if _result_of(self._own, usual) != _result_of(self._own, given):
                used_own.append(self.__name__)  # the reference has no such setting
                return self._own(*arguments, **options)
        return self._ask(self.__name__, (), named)


def _result_of(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    outcome = call(partial(function, **arguments), ())
    return outcome.errors, encode(outcome.value)
