"""The process that runs student code. It is handed inputs and gives back values, never verdicts.

Student code can take this module over, so the grader believes nothing that it says.
"""

import io
import marshal
import os
import random
import sys
import warnings
from binascii import a2b_base64
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from convgrader.kit.calling import Outcome, call, raised
from convgrader.kit.wire import decode, encode
from convgrader.sandbox import standins
from convgrader.sandbox.frames import frame, read_trusted
from convgrader.sandbox.probe import what_is_reachable


class _Sink(io.RawIOBase):
    """Keeps the start of what is printed, and one byte more to show that there was more."""

    def __init__(self) -> None:
        self.kept, self.room = b"", 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.room:
            start = bytes(data[: self.room])
            self.kept, self.room = self.kept + start, self.room - len(start)
        return len(data)

    def close(self) -> None:
        pass


class _Helpers:
    """Imports the student's other files, leaving out any statement that fails."""

    def __init__(self, modules: dict[str, list[str]], loaded: list[dict[str, Any]]) -> None:
        self._modules, self._loaded = modules, loaded

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self._modules)
        if is_package or name in self._modules:
            return spec_from_loader(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._loaded.append(vars(module))
        for code in self._modules.get(module.__name__, []):
            try:
                exec(marshal.loads(a2b_base64(code)), vars(module))
            except BaseException as error:
                print(f"{module.__name__}: skipped a statement: {error!r}", file=sys.stderr)


class Child:
    def __init__(self, requests: BinaryIO, replies: int) -> None:
        self._requests, self._replies, self._sink = requests, replies, _Sink()
        self._main = ModuleType("__main__")
        self._namespaces = [vars(self._main)]
        self._places: set[str] = set()

    def serve(self) -> None:
        sys.stdout = sys.stderr = io.TextIOWrapper(
            self._sink, "utf-8", "backslashreplace", "\n", write_through=True
        )
        sys.stdin, sys.argv = io.StringIO(), ["submission"]
        while request := read_trusted(self._requests):
            getattr(self, request.pop("do"))(**request)

    def _send(self, message: dict[str, Any]) -> None:
        data = memoryview(frame(message))
        while data:
            data = data[os.write(self._replies, data) :]

    def _report(self, outcome: Outcome) -> None:
        message: dict[str, Any] = {"value": encode(outcome.value)}
        if outcome.errors:
            frames = [(each.place, each.line, each.function) for each in outcome.traceback]
            message.update(errors=outcome.errors, message=outcome.message, traceback=frames)
        if outcome.changed:
            message["changed"] = outcome.changed
        if self._sink.kept:
            message["output"], self._sink.kept = self._sink.kept.decode(errors="replace"), b""
        if standins.tripped:
            message["forbidden"] = standins.tripped[0]
            standins.tripped.clear()
        self._send(message)

    def probe(self, secrets: list[str], needed: list[str], by_name: bool) -> None:
        self._report(Outcome(value=what_is_reachable(secrets, needed, by_name)))

    def prepare(self, modules: dict[str, list[str]], places: list[str]) -> None:
        self._places = set(places)
        sys.modules["__main__"] = self._main
        sys.meta_path.insert(0, _Helpers(modules, self._namespaces))
        vars(self._main)["__file__"] = os.path.abspath("submission.py")
        warnings.simplefilter("default")
        # A regrade repeats exactly, even for code that draws random numbers.
        random.seed(0)
        np.random.seed(0)
        self._report(Outcome())

    def run(self, statements: list[str], output: int) -> None:
        self._sink.room = output
        for code in statements:
            try:
                exec(marshal.loads(a2b_base64(code)), vars(self._main))
                outcome = Outcome()
            except BaseException as error:
                outcome = raised(error, self._places.__contains__)
            self._report(outcome)

    def call(self, name: str, cases: list[Any], answered: list[str], output: int) -> None:
        self._sink.room = output
        replaced = self._redirect(answered)
        function = vars(self._main).get(name, _undefined)
        for case in cases:
            self._report(call(function, decode(case), self._places.__contains__))
        for namespace, key, value in replaced:
            namespace[key] = value

    def _redirect(self, names: Sequence[str]) -> list[tuple[dict[str, Any], str, Any]]:
        """Send calls of these exercises to the grader, under whatever names they go by."""
        main = vars(self._main)
        for name in names:
            main.setdefault(name, partial(_undefined))  # its definition had a syntax error
        proxies = {id(main[name]): self._proxy(name) for name in names if callable(main[name])}
        replaced = [
            (namespace, key, value)
            for namespace in self._namespaces
            for key, value in namespace.items()
            if id(value) in proxies
        ]
        for namespace, key, value in replaced:
            namespace[key] = proxies[id(value)]
        return replaced

    def _proxy(self, name: str) -> Callable[..., Any]:
        def ask(*arguments: Any, **options: Any) -> Any:
            named = {key: encode(value) for key, value in options.items()}
            self._send({"ask": name, "arguments": encode(arguments), "options": named})
            reply = read_trusted(self._requests)
            if "error" in reply:
                raise ValueError(reply["error"])
            return decode(reply["value"])

        return ask


class NotDefined(Exception):
    pass


def _undefined(*arguments: Any) -> None:
    raise NotDefined
