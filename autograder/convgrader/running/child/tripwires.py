"""What stands in for a forbidden function. Libraries may still use it; an answer may not."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pkgutil import resolve_name
from types import BuiltinFunctionType, FrameType, MethodType, ModuleType
from typing import Any, NoReturn

from ...wording import message

tripped: list[str] = []
"""The forbidden names that were called, whatever became of the error."""

_excused: list[bool] = []
_OUR_OWN = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_IMMUTABLE_TYPE = 1 << 8  # the flag of a class that is written in C


class ForbiddenCall(Exception):
    pass


def trip(name: str) -> NoReturn:
    tripped.append(name)
    raise ForbiddenCall(message("refused.call", name))


@contextmanager
def excused() -> Iterator[None]:
    """Let forbidden functions work within the block, where they are installed."""
    _excused.append(True)
    try:
        yield
    finally:
        _excused.pop()


@functools.cache
def _is_within(file: str, folders: tuple[str, ...]) -> bool:
    if not os.path.isabs(file):
        return file.startswith("<frozen")
    return os.path.realpath(file).startswith(folders)


class Tripwire:
    """May be imported and passed around. Calling it costs the exercise."""

    _real: Any = None  # in a copy that is still being made

    def __init__(self, name: str, real: Any = None, libraries: Sequence[str] = ()) -> None:
        """Code in the folders `libraries` gets the `real` function."""
        self._name, self._real, self._libraries = name, real, tuple(libraries)
        self._spellings: set[str] = set()  # under which libraries have it; none for any at all

    def _is_library(self, caller: FrameType) -> bool:
        return self._real is not None and _is_within(caller.f_code.co_filename, self._libraries)

    def _is_named_by(self, caller: FrameType) -> bool:
        """Return True if the caller's own code names this function.

        A library may use it by name. It may not call it for a student who passed it in.
        """
        names = caller.f_code.co_names
        is_global = any(caller.f_globals.get(name) is self for name in names)
        return is_global or not self._spellings or not self._spellings.isdisjoint(names)

    def __getattr__(self, name: str) -> Any:
        if self._is_library(sys._getframe(1)):
            return getattr(self._real, name)
        if name.startswith("__"):
            raise AttributeError(name)
        return Tripwire(f"{self._name}.{name}")

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(self._real, type) and isinstance(value, self._real)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        caller = sys._getframe(1)
        is_a_librarys = self._is_library(caller) and self._is_named_by(caller)
        if is_a_librarys or (_excused and self._real is not None):
            return self._real(*arguments, **options)
        if self._real is None and self._name.rpartition(".")[2].startswith("is_"):
            return False  # asking whether the package is in use is no use of it
        trip(self._name)


class _MethodTripwire(Tripwire):
    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., Any]:
        return self if instance is None else MethodType(self, instance)


_IN_C_OR_GUARDED = (BuiltinFunctionType, Tripwire)


def functions_behind(name: str) -> dict[str, Any]:
    """Return what a dotted name forbids, by name: itself or, for a module, all that it offers."""
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return {}
    return dict(_offered_by(found)) if isinstance(found, ModuleType) else {name: found}


def _offered_by(module: ModuleType) -> Iterator[tuple[str, Any]]:
    listed = getattr(module, "__all__", None)
    for attribute in listed or [each for each in vars(module) if not each.startswith("_")]:
        name, value = f"{module.__name__}.{attribute}", getattr(module, attribute, None)
        home = getattr(value, "__module__", None) or module.__name__
        # One that is written in C may name any module as its home.
        is_its_own = home.startswith(module.__name__) or isinstance(value, _IN_C_OR_GUARDED)
        is_error = isinstance(value, type) and issubclass(value, BaseException)
        if isinstance(value, ModuleType) and value.__name__ == name:
            yield from _offered_by(value)
        elif callable(value) and not is_error and (listed or is_its_own):
            yield name, value


def lay_tripwires(
    names: Iterable[str], python: Iterable[str], namespaces: Iterable[dict[str, Any]] = ()
) -> ExitStack:
    """Put a tripwire wherever a module, or one of `namespaces`, has one of these functions.

    `python` are the folders of the libraries. Closing the result puts everything back.
    """
    undo, wires = ExitStack(), dict[int, Tripwire]()
    libraries = [os.path.join(os.path.realpath(each), "") for each in (*python, _OUR_OWN)]
    functions = {key: value for name in names for key, value in functions_behind(name).items()}
    for name, real in functions.items():
        owner, _, attribute = name.rpartition(".")
        if isinstance(real, type) and not real.__flags__ & _IMMUTABLE_TYPE:
            # The class itself stays, since libraries inherit from it.
            wire = _MethodTripwire(name, real.__init__, libraries)  # type: ignore[misc]
            _set_method(real, "__init__", wire, undo)
            if "__new__" in vars(real):
                _set_method(real, "__new__", Tripwire(name, real.__new__, libraries), undo)
        elif isinstance(kind := resolve_name(owner), type):
            _set_method(kind, attribute, _MethodTripwire(name, real, libraries), undo)
        elif callable(real):
            wires.setdefault(id(real), Tripwire(name, real, libraries))
    # A function is reachable under every name that a module imported it by.
    modules = [vars(each) for each in list(sys.modules.values()) if isinstance(each, ModuleType)]
    for namespace in [*modules, *namespaces]:
        for attribute, value in list(namespace.items()):
            if id(value) in wires:
                namespace[attribute] = wires[id(value)]
                wires[id(value)]._spellings.add(attribute)
                undo.callback(namespace.__setitem__, attribute, value)
    return undo


def _set_method(kind: type, name: str, wire: Tripwire, undo: ExitStack) -> None:
    own = vars(kind).get(name)
    # A class that is written in C cannot be changed. The proof of the rules then says so.
    with suppress(TypeError):
        setattr(kind, name, wire)
        if own is None:
            undo.callback(delattr, kind, name)
        else:
            undo.callback(setattr, kind, name, own)
