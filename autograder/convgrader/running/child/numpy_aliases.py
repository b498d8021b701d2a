"""Names that NumPy has removed, but that tutorials and older installations still have."""

import builtins
import math
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

ALIASES = {
    **{name: name for name in ("int", "float", "complex", "object", "str")},
    **dict.fromkeys(["Inf", "Infinity", "infty", "PINF"], "np.inf"),
    **dict.fromkeys(["NaN", "NAN"], "np.nan"),
    "float_": "np.float64",
    "NINF": "-np.inf",
    "complex_": "np.complex128",
    "int0": "np.intp",
    "bool8": "np.bool_",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "mat": "np.asmatrix",
    "math": "math",
    "asfarray": "np.asarray(a, float)",
    "asscalar": "a.item()",
    "lib.pad": "np.pad",
}
"""Each with what to write instead."""

_NOT_PLAIN_NAMES: dict[str, Any] = {
    "NINF": -math.inf,
    "math": math,
    "asfarray": lambda a, dtype=float: np.asarray(a, dtype),
    "asscalar": lambda a: a.item(),
}
used: set[str] = set()


def install() -> None:
    _restore(np, "")
    _restore(np.lib, "lib.")


def _restore(module: ModuleType, prefix: str) -> None:
    missing = vars(module).get("__getattr__", partial(ModuleType.__getattribute__, module))

    def find(name: str) -> Any:
        if not (successor := ALIASES.get(prefix + name)):
            return missing(name)
        used.add(prefix + name)
        if name in _NOT_PLAIN_NAMES:
            return _NOT_PLAIN_NAMES[name]
        return getattr(np if "." in successor else builtins, successor.removeprefix("np."))

    vars(module)["__getattr__"] = find
