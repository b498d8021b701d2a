"""Importing a course's own Python files."""

import hashlib
import importlib
import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from convgrader.errors import UsageError


def import_course_file(root: Path, path: Path, version: str) -> ModuleType:
    """Import `path` within a package made of `root`, so that relative imports work in it."""
    if not path.is_file():
        raise UsageError(f"{path}: no such file")
    package = "_course_" + hashlib.sha256(f"{root}{version}".encode()).hexdigest()[:12]
    if package not in sys.modules:
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = module_from_spec(spec)
        importlib.invalidate_caches()
    # Cached bytecode is trusted by size and second, so a quick edit could go unnoticed.
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        steps = path.relative_to(root).with_suffix("").parts
        return importlib.import_module(".".join([package, *steps]))
    except Exception as error:
        raise UsageError(locate(error, root, path)) from None
    finally:
        sys.dont_write_bytecode = setting


def locate(error: Exception, root: Path, fallback: Path) -> str:
    """One line: the last place in the course that `error` passed through, and the error."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}: line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if any(Path(frame.filename).is_relative_to(root / d) for d in ("assignments", "solutions"))
    ]
    place = f"{own[-1].filename}: line {own[-1].lineno}" if own else str(fallback)
    return f"{place}: {type(error).__name__}: {' '.join(str(error).split())}"
