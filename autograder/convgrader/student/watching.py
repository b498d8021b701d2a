"""Noticing what a function calls, without changing anything in the student's session."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any


@dataclass
class Calls:
    names: set[str] = field(default_factory=set)
    forbidden: str = ""  # the first such function


@contextmanager
def watching_calls(forbidden: Sequence[str]) -> Iterator[Calls]:
    calls = Calls()
    packages = {name for name in forbidden if "." not in name}
    functions = {
        (name.partition(".")[0], name.rpartition(".")[2]): name for name in forbidden[::-1]
    }

    def watch(frame: FrameType, event: str, builtin: Any) -> None:
        if event == "call":
            module, name = frame.f_globals.get("__name__"), frame.f_code.co_name
            calls.names.add(name)
        elif event == "c_call":
            module, name = getattr(builtin, "__module__", None), builtin.__name__
        else:
            return
        package = str(module).partition(".")[0]
        if package in packages:
            # Importing is allowed, and runs the package's own functions.
            if not calls.forbidden and not _is_importing(frame):
                calls.forbidden = package
        elif (package, name) in functions:
            calls.forbidden = calls.forbidden or functions[package, name]

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield calls
    finally:
        sys.setprofile(previous)


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and "importlib" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None
