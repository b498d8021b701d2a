"""Keeping PyTorch ready in a child, and catching its ready-made layers under all their names.

Every function and module for a layer ends in one of PyTorch's operators, so it is the operators
that are replaced. The others run at full speed.
"""

import re
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar, NoReturn

from ...records import AUTOGRAD, TORCH
from .tripwires import trip

_LAYERS = r"conv(?!ert)|pool"
_OPERATORS = {
    TORCH: _LAYERS,
    "torch.nn": _LAYERS,
    "torch.nn.functional": _LAYERS,
    "torch.nn.functional.unfold": r"^im2col$",
    "torch.nn.functional.fold": r"^col2im$",
}
"""For a name under `forbidden`, the operators that it stands for, unless they have its name."""

SAMPLE_CALLS = {
    TORCH: "torch.nn.Conv1d(1, 1, 1)(torch.ones(1, 1))",
    AUTOGRAD: "torch.ones(1, requires_grad=True).backward()",
}
"""For each name that is no function, a call that it must catch."""


def is_loaded() -> bool:
    """Return True for the real PyTorch, and False for the stub of a forbidden one."""
    return "torch._C" in sys.modules and "Tensor" in vars(sys.modules[TORCH])


def warm_up() -> None:
    """Do once what PyTorch would do at the first use, in each child again."""
    torch = sys.modules[TORCH]
    torch.set_num_threads(1)
    for kind in (torch.float32, torch.float64):
        x = torch.nn.functional.pad(torch.ones(2, 3, 8, 8, dtype=kind), (1, 1, 1, 1))
        x[0, :, 1:3] += torch.stack([x[1, :, 2:4].flip(0).sum(), x.max()]).mean() * 2
        torch.einsum("ncijv,ncv->ij", x.unfold(3, 2, 1), x[:, :, 0, :2]).reshape(-1).double()
        torch.tensordot(x, torch.zeros_like(x).permute(3, 2, 1, 0), 1).view(-1, 2) @ x[0, 0, :2]


def reset() -> None:
    """Undo the settings that an earlier answer may have changed."""
    torch = sys.modules[TORCH]
    torch.set_default_dtype(torch.float32)
    torch.set_grad_enabled(True)
    torch.default_generator.manual_seed(0)


def run_as_written() -> None:
    """Make PyTorch's compilers give each function back. They need a source file, or a process."""

    def unchanged(function: Any = None, *arguments: Any, **options: Any) -> Any:
        return unchanged if function is None else function

    torch: Any = sys.modules[TORCH]
    torch.compile = torch.jit.script = torch.jit.trace = unchanged


class OperatorGuard:
    """While it is entered, the operators and the autograd that are `forbidden` trip."""

    entered: ClassVar[list["OperatorGuard"]] = []

    def __init__(self, forbidden: Collection[str]) -> None:
        self._forbidden = forbidden

    def __enter__(self) -> None:
        self._undo = _forbid_operators(self._forbidden)
        self.entered.append(self)

    def __exit__(self, *error: object) -> None:
        self.entered.remove(self)
        self._undo.close()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


def _operators_of(name: str) -> str:
    """Return a pattern for the operators that a forbidden name stands for, or "" for none."""
    if name in _OPERATORS:
        return _OPERATORS[name]
    home, _, function = name.rpartition(".")
    return f"^{function}_?$" if home in (TORCH, "torch.nn.functional", "torch.special") else ""


def _forbid_operators(forbidden: Collection[str]) -> ExitStack:
    torch, undo = sys.modules[TORCH], ExitStack()
    library = torch.library.Library("aten", "IMPL")
    undo.callback(library._destroy)
    names = torch._C._dispatch_get_all_op_names()
    overloads = [each.removeprefix("aten::") for each in names if each.startswith("aten::")]
    for name in filter(_operators_of, forbidden):
        pattern = _operators_of(name)
        for overload in overloads:
            if re.search(pattern, operator := overload.partition(".")[0]):
                shown = _public_name(operator) if pattern == _LAYERS else name
                _replace_operator(library, overload, partial(_refuse, shown))
    if AUTOGRAD in forbidden:
        refuse = partial(_refuse, AUTOGRAD)
        # Every gradient comes from the engine, unless it is of the forward mode.
        engine = SimpleNamespace(run_backward=refuse)
        _replace(torch.autograd.Variable, "_execution_engine", engine, undo)
        _replace(torch.autograd.forward_ad, "make_dual", refuse, undo)
    return undo


def _replace_operator(library: Any, overload: str, refuse: Callable[..., NoReturn]) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that a kernel is replaced
        # The second works out shapes alone, and refuses an operator that only calls others.
        for device in ("CPU", "Meta"):
            with suppress(RuntimeError):
                library.impl(overload, refuse, device)


def _refuse(name: str, *arguments: Any, **options: Any) -> NoReturn:
    trip(name)


def _public_name(operator: str) -> str:
    is_public = hasattr(sys.modules["torch.nn.functional"], operator)
    return f"torch.nn.functional.{operator}" if is_public else f"torch.ops.aten.{operator}"


def _replace(owner: object, name: str, value: object, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)
