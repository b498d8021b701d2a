"""What student code gets in place of drawing libraries, progress bars and forbidden ones."""

import dis
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from types import ModuleType
from typing import Any

import numpy as np

from ...wording import message, say
from .tripwires import Tripwire

DRAWING = ("matplotlib", "mpl_toolkits", "pylab", "IPython")
_OUR_OWN = __name__.partition(".")[0] + "."  # in the self-check, answers get a stub of that too
_PYLAB = (
    "axis colorbar figure hist imshow legend plot plt show subplot subplots title xlabel ylabel"
)


class NotRunInGrading:
    """Accepts anything and draws nothing. Nobody would see a plot, and one takes a second."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._subplots if name == "subplots" else self

    def _same(self, *arguments: Any, **options: Any) -> "NotRunInGrading":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _same
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _same

    __lt__ = __le__ = __gt__ = __ge__ = _same

    def __float__(self) -> float:
        return 0.0

    def __exit__(self, *error: object) -> None:
        return None

    def __format__(self, style: str) -> str:
        return say("not-drawn")

    def __repr__(self) -> str:
        return format(self)

    def __iter__(self) -> Iterator["NotRunInGrading"]:
        # `line, = plt.plot(...)` and `n, bins, bars = plt.hist(...)` each need their own length.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))

    def _subplots(
        self, nrows: int = 1, ncols: int = 1, **options: Any
    ) -> tuple["NotRunInGrading", Any]:
        # A loop over the axes may compute something as well, so their number is right.
        axes = np.empty((nrows, ncols), object)
        axes.fill(self)
        return self, axes.squeeze()[()] if options.get("squeeze", True) else axes


class ProgressBar(NotRunInGrading):
    """Counts like tqdm's, and shows nothing."""

    def __init__(self, iterable: Any = None, *arguments: Any, **options: Any) -> None:
        self.iterable, self.n = iterable, options.get("initial", 0)
        self.total = options.get("total")
        if self.total is None and hasattr(iterable, "__len__"):
            self.total = len(iterable)

    def __iter__(self) -> Iterator[Any]:
        yield from self.iterable

    def __len__(self) -> int:
        return len(self.iterable) if self.total is None else int(self.total)

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    @staticmethod
    def write(text: str, *arguments: Any, **options: Any) -> None:
        print(text)


class _Tqdm:
    """The package, or any module in it."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name in ("auto", "autonotebook", "notebook", "std", "contrib", "itertools"):
            return import_module(f"{self._module}.{name}")
        if name not in _TQDM:
            raise AttributeError(message("refused.tqdm", name))
        return _TQDM[name]


def _without_options(function: Callable[..., Iterable[Any]]) -> Callable[..., Iterable[Any]]:
    return lambda *arguments, **options: function(*arguments)


_TQDM: dict[str, Any] = {
    **dict.fromkeys(["tqdm", "tqdm_notebook"], ProgressBar),
    **dict.fromkeys(["trange", "tnrange"], _without_options(lambda *a: ProgressBar(range(*a)))),
    "tenumerate": _without_options(enumerate),
    "tzip": _without_options(zip),
    "product": _without_options(itertools.product),
    "thread_map": _without_options(lambda *arguments: list(map(*arguments))),
}


class _Finder:
    def __init__(self, packages: Sequence[str], make: Callable[[str], object]) -> None:
        self._packages, self._make = tuple(f"{name}." for name in packages), make

    def stands_in_for(self, name: str) -> bool:
        return f"{name}.".startswith(self._packages)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if self.stands_in_for(name):
            return spec_from_loader(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        stub = self._make(module.__name__)
        vars(module)["__getattr__"] = lambda name: getattr(stub, name)
        # What `from scipy.signal import *` may have been after cannot be listed.
        vars(module)["__all__"] = ["tqdm", "trange"] if isinstance(stub, _Tqdm) else []
        if module.__name__.endswith("pylab"):
            # As in the real one, these built-ins are not replaced.
            left = ("abs", "bool", "max", "min", "pow", "round")
            numpys = {n: vars(np)[n] for n in np.__all__ if n in vars(np) and n not in left}
            vars(module).update(numpys, np=np, __all__=[*numpys, "np", *_PYLAB.split()])


def is_stub(value: object) -> bool:
    """Return True if the value is our stand-in for something that draws or is forbidden."""
    if isinstance(value, ModuleType):
        finder = value.__loader__
        return isinstance(finder, _Finder) and not value.__name__.startswith("tqdm")
    return type(value) is NotRunInGrading or isinstance(value, Tripwire)


def install(inert_modules: Sequence[str], absent_packages: Sequence[str]) -> None:
    inert = NotRunInGrading()
    finders = [
        _Finder(absent_packages, Tripwire),
        _Finder([*DRAWING, *inert_modules], lambda name: inert),
        _Finder(["tqdm"], _Tqdm),
    ]
    # An allowed package may have imported the real ones for itself.
    for name in list(sys.modules):
        if any(each.stands_in_for(name) for each in finders) and not name.startswith(_OUR_OWN):
            del sys.modules[name]
    sys.meta_path[:0] = finders
