"""Loading an assignment's `packages`, guarding what is `forbidden`, and proving both."""

import builtins as python_builtins
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from importlib.machinery import PathFinder
from typing import Any

import numpy as np

from ...records import TORCH, worth_naming
from ...wording import Message, message
from . import pytorch
from .tripwires import excused, functions_behind, lay_tripwires, tripped


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_importable(name: str, packages: Collection[str]) -> bool:
    return _top(name) in (*packages, "numpy") or _top(name) in sys.stdlib_module_names


def absent_packages(forbidden: Iterable[str], packages: Collection[str]) -> list[str]:
    """Return those that are forbidden whole, and so need not be installed."""
    return [name for name in forbidden if "." not in name and not _is_importable(name, packages)]


def load(packages: Iterable[str], forbidden: Iterable[str]) -> list[Message]:
    """Import each package with its public parts, and return what is wrong with any.

    That takes seconds and hundreds of megabytes, which must not count against an answer.
    """
    problems, unloaded = [], set(absent_packages(forbidden, [*packages])) - set(sys.modules)
    for name in packages:
        try:
            package = import_module(name)
        except Exception as error:
            problems.append(_import_problem(name, error))
            continue
        for part in getattr(package, "__all__", ()):
            with suppress(Exception):  # it may need an optional package
                getattr(package, part)
        if name == TORCH:
            pytorch.warm_up()
        for needed in sorted(unloaded.intersection(sys.modules)):
            problems.append(message("rules.needs-forbidden", name, needed))
            unloaded.remove(needed)
    return problems


def not_installed(name: str) -> Message:
    """Return what staff are told of an allowed package that is missing."""
    return message("rules.no-torch") if name == TORCH else message("sandbox.package", name)


def _import_problem(name: str, error: Exception) -> Message:
    if isinstance(error, ModuleNotFoundError) and error.name == name:
        return not_installed(name)
    return message("rules.import-fails", name, type(error).__name__, error)


def guard(
    forbidden: Collection[str],
    packages: Collection[str],
    python: Iterable[str],
    namespaces: Iterable[dict[str, Any]] = (),
) -> ExitStack:
    """Make each forbidden function that answers can import trip. Closing the result ends it."""
    names = [name for name in forbidden if "." in name and _is_importable(name, packages)]
    names += [name for name in forbidden if name in sys.stdlib_module_names]
    undo = lay_tripwires([e for e in names if e not in pytorch.SAMPLE_CALLS], python, namespaces)
    if TORCH in packages and pytorch.is_loaded():
        undo.enter_context(pytorch.OperatorGuard(forbidden))
    return undo


def outside_an_answer(run: Callable[[], None]) -> None:
    """Run a top-level statement. It gets no case, so it may call what answers may not."""
    guards = pytorch.OperatorGuard.entered
    with excused():
        try:
            run()
        except Exception:
            if not (guards and tripped):
                raise
        # Lifting PyTorch's guard takes milliseconds, so that waits until a statement needs it.
        if guards and tripped:
            tripped.clear()
            with guards[-1].lifted():
                run()


def broken_rules(
    forbidden: Sequence[str], packages: Sequence[str], builtins: dict[str, Any]
) -> Iterator[Message]:
    """Import each package and call each forbidden name as an answer would, and yield what fails."""
    for name in packages:
        if error := _error_in(f"import {name}", builtins):
            yield _import_problem(name, error)
    absent = absent_packages(forbidden, packages)
    for name in worth_naming(forbidden):
        if name in absent and (name in vars(python_builtins) or name in np.__all__):
            yield message("rules.no-dot", name)
            continue
        if _top(name) in absent:
            calls = [f"import {_top(name)}; {_top(name)}.anything()"]
        elif not _is_importable(name, packages):
            # An answer cannot import it at all, so the name need only be spelt right.
            if not PathFinder.find_spec(_top(name)):
                yield message("rules.no-package", name, _top(name))
            continue
        elif name in pytorch.SAMPLE_CALLS:
            calls = [f"import torch; {pytorch.SAMPLE_CALLS[name]}"]
        elif name in (*packages, "numpy"):
            yield message("rules.both", name)
            continue
        else:
            calls = [f"import {_top(name)}; {each}()" for each in functions_behind(name)]
        # A module may offer a class that nobody can make, such as an abstract one.
        if not any(_trips(each, builtins) for each in calls):
            yield message("rules.not-caught", name)


def _error_in(code: str, builtins: dict[str, Any]) -> Exception | None:
    try:
        exec(compile(code, "answer", "exec"), {"__builtins__": builtins, "__name__": "__main__"})
    except Exception as error:
        return error
    return None


def _trips(code: str, builtins: dict[str, Any]) -> bool:
    _error_in(code, builtins)
    has_tripped = bool(tripped)
    tripped.clear()
    return has_tripped
