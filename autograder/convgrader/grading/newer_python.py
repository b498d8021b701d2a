"""What later versions of Python have that this one lacks.

Ruff knows each version's syntax, and typeshed each version's standard library.
"""

import ast
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from ruff import find_ruff_bin

if TYPE_CHECKING:
    from typeshed_client import NameDict

Version = tuple[int, int]
Entry = tuple[str, str]
"""A module and a name in it, a class and a member, or a function and a keyword that it takes."""

_NEWEST: Version = (3, 15)  # that both libraries know
_RUFF_SECONDS = 20


def version_for_syntax(code: str) -> str:
    """Return the first later version that reads this code, or "" if none does, or this one."""
    return _first_version(partial(_is_valid, code))


def version_for_name(entry: Entry, modules: Iterable[str]) -> str:
    """Return the first later version whose built-ins or `modules` have the entry, or ""."""
    searched = ["builtins", *modules]
    return _first_version(lambda version: any(entry in _entries(e, version) for e in searched))


def _first_version(has_it: Callable[[Version], bool]) -> str:
    ours = sys.version_info[:2]
    if ours >= _NEWEST or not has_it(_NEWEST) or has_it(ours):
        return ""
    later = [(3, minor) for minor in range(ours[1] + 1, _NEWEST[1] + 1)]
    return "{}.{}".format(*next(filter(has_it, later)))


@lru_cache(maxsize=64)
def _is_valid(code: str, version: Version) -> bool:
    # Ruff only reads the code, in a process of its own.
    target = "py{}{}".format(*version)
    options = ["--isolated", "--no-cache", "--select", "E9", "--target-version", target]
    command = [find_ruff_bin(), "check", *options, "-"]
    source = code.encode(errors="replace")
    done = subprocess.run(command, input=source, capture_output=True, timeout=_RUFF_SECONDS)
    return done.returncode == 0


@cache
def _entries(module: str, version: Version) -> frozenset[Entry]:
    # Few runs need it, and importing it takes as long as grading a submission.
    import typeshed_client.finder

    context = typeshed_client.get_search_context(version=version, search_path=[], platform="linux")
    names = typeshed_client.get_stub_names(module, search_context=context)
    # It finds a module within a package in every version that has the package.
    lifetime = typeshed_client.finder.get_typeshed_versions(context.typeshed).get(module)
    if names is None or (lifetime and version < lifetime.min):
        return frozenset()
    return frozenset([("", module), *_members(module, names)])


def _members(owner: str, names: "NameDict") -> Iterator[Entry]:
    for name, info in names.items():
        yield owner, name
        yield from _members(name, info.child_nodes or {})
        for base in getattr(info.ast, "bases", ()):
            if inherited := names.get(ast.unparse(base)):
                yield from _members(name, inherited.child_nodes or {})
        function = owner if name in ("__new__", "__init__") else name
        for node in getattr(info.ast, "definitions", [info.ast]):
            if isinstance(node, ast.FunctionDef):
                keywords = [*node.args.args, *node.args.kwonlyargs]
                yield from ((function, each.arg) for each in keywords)
