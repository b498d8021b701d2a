"""The Python that an answer meets: the same in grading and in the self-check, on any machine."""

from __future__ import annotations

import builtins
import importlib
import multiprocessing.context
import multiprocessing.process
import os
import sys
import threading
import warnings
from collections.abc import Callable, Collection
from typing import Any, NoReturn

import numpy as np

from . import numpy_aliases, standins

_PRELOADED = "copy dataclasses itertools math numpy.fft numpy.lib.stride_tricks numpy.random time"
_CORES = 4
_THREAD_STACK = 512 * 1024  # each counts against the memory limit
_ALWAYS_IMPORTABLE = sys.stdlib_module_names | {"__main__", "numpy", "tqdm", *standins.DRAWING}


def warm_up() -> None:
    for name in _PRELOADED.split():
        importlib.import_module(name)
    # The first product reserves the linear algebra library's buffers; do that before the limit.
    np.ones((200, 200)) @ np.ones((200, 200))


def prepare(settings: dict[str, Any]) -> None:
    sys.path[:] = [*settings["python"], os.getcwd()]
    standins.install(settings["inert"], settings["forbidden"])
    numpy_aliases.install()
    warnings.simplefilter("default")
    # NumPy 2.4 refuses what earlier versions, which a student may have, only warn of.
    warnings.filterwarnings("error", "Conversion of an array with ndim > 0 to a scalar")
    threading.stack_size(_THREAD_STACK)
    vars(os).update(cpu_count=lambda: _CORES, process_cpu_count=lambda: _CORES)
    # A thread pool asks for locks between processes, which need a shared folder.
    multiprocessing.context.BaseContext.Lock = lambda self: threading.Lock()  # type: ignore[method-assign,assignment,return-value]
    multiprocessing.context.BaseContext.BoundedSemaphore = refusal("A process pool")  # type: ignore[method-assign]
    multiprocessing.process.BaseProcess.start = refusal("Starting a process")  # type: ignore[method-assign]
    sys.breakpointhook = lambda *arguments, **options: None
    import_module = importlib.import_module

    def import_as_caller_may(name: str, package: str | None = None) -> Any:
        if not name.startswith("."):
            sys._getframe(1).f_builtins["__import__"](name)
        return import_module(name, package)

    importlib.import_module = import_as_caller_may


def refusal(what: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise PermissionError(f"{what} cannot work in grading")

    return refuse


def memory_limit(extra: int) -> int:
    """The size of this process's address space, and `extra` bytes more. Linux only."""
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE") + extra


def students_builtins(packages: Collection[str], own_modules: Collection[str]) -> dict[str, Any]:
    """Whatever else is installed where grading runs must not decide a grade."""

    def import_allowed(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        is_known = level or top in _ALWAYS_IMPORTABLE or top in packages or top in own_modules
        if not is_known and not os.path.exists(f"{top}.py"):
            raise ModuleNotFoundError(
                f"{top} is neither a package that grading has nor a file that was handed in",
                name=top,
            )
        return builtins.__import__(name, globals, locals, fromlist, level)

    def no_input(prompt: object = "") -> NoReturn:
        raise EOFError("input() cannot work in grading, where nobody is there to type")

    inert = standins.NotRunInGrading()
    own = {"display": inert, "get_ipython": inert, "exit": sys.exit, "quit": sys.exit}
    return vars(builtins) | own | {"__import__": import_allowed, "input": no_input}
