"""The Python that an answer meets: the same in grading and in the self-check, on any machine."""

import builtins
import importlib
import multiprocessing.context
import multiprocessing.process
import os
import sys
import threading
import warnings
from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Any, NoReturn

import numpy as np

from ...wording import message
from . import numpy_aliases, packages, pytorch, stub_modules

_PRELOADED = "copy dataclasses heapq math numpy.fft numpy.lib.stride_tricks numpy.random time"
_guards = ExitStack()  # never closed, and PyTorch drops a guard that nothing refers to
_CORES = 4
_THREAD_STACK = 512 * 1024  # each counts against the memory limit
_ALWAYS_IMPORTABLE = sys.stdlib_module_names | {"__main__", "numpy", "tqdm", *stub_modules.DRAWING}


def warm_up(settings: dict[str, Any]) -> None:
    """Load all that answers may use, before any limit applies."""
    for name in _PRELOADED.split():
        importlib.import_module(name)
    # The first product reserves the linear algebra library's buffers; do that before the limit.
    np.ones((200, 200)) @ np.ones((200, 200))
    real = [name for name in settings["packages"] if name not in _ALWAYS_IMPORTABLE]
    settings["load_problems"] = packages.load(real, settings["forbidden"])


def prepare(settings: dict[str, Any]) -> None:
    sys.path[:] = [*settings["python"], os.getcwd()]
    forbidden, allowed = settings["forbidden"], settings["packages"]
    _guards.enter_context(packages.guard(forbidden, allowed, settings["python"]))
    stub_modules.install(settings["inert"], packages.absent_packages(forbidden, allowed))
    numpy_aliases.install()
    if pytorch.is_loaded():
        pytorch.run_as_written()
    warnings.simplefilter("default")
    # NumPy 2.4 refuses what earlier versions, which a student may have, only warn of.
    warnings.filterwarnings("error", "Conversion of an array with ndim > 0 to a scalar")
    threading.stack_size(_THREAD_STACK)
    vars(os).update(cpu_count=lambda: _CORES, process_cpu_count=lambda: _CORES)
    # A thread pool asks for locks between processes, which need a shared folder.
    multiprocessing.context.BaseContext.Lock = lambda self: threading.Lock()  # type: ignore[method-assign,assignment,return-value]
    multiprocessing.context.BaseContext.BoundedSemaphore = _refusal("refused.pool")  # type: ignore[method-assign]
    multiprocessing.process.BaseProcess.start = _refusal("refused.process")  # type: ignore[method-assign]
    sys.breakpointhook = lambda *arguments, **options: None
    import_module = importlib.import_module

    def import_as_caller_may(name: str, package: str | None = None) -> Any:
        if not name.startswith("."):
            sys._getframe(1).f_builtins["__import__"](name)
        return import_module(name, package)

    importlib.import_module = import_as_caller_may


def _refusal(key: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise PermissionError(message(key))

    return refuse


def memory_limit(extra: int) -> int:
    """Return the size of this process's address space, plus `extra` bytes. Linux only."""
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE") + extra


def students_builtins(allowed: Collection[str], own_modules: Collection[str]) -> dict[str, Any]:
    """Whatever else is installed where grading runs must not decide a grade."""

    def import_allowed(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        is_known = level or top in _ALWAYS_IMPORTABLE or top in allowed or top in own_modules
        if not is_known and not os.path.exists(f"{top}.py"):
            raise ModuleNotFoundError(message("refused.import", top), name=top)
        return builtins.__import__(name, globals, locals, fromlist, level)

    def no_input(prompt: object = "") -> NoReturn:
        raise EOFError(message("refused.input"))

    inert = stub_modules.NotRunInGrading()
    own = {"display": inert, "get_ipython": inert, "exit": sys.exit, "quit": sys.exit}
    return vars(builtins) | own | {"__import__": import_allowed, "input": no_input}
