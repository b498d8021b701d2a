"""Check a backward pass against your own forward pass, by finite differences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The layers checked here are linear in each input, so a generous step is as exact as a small
# one, and it stays clear of rounding even if a layer works in float32.
_RELATIVE_STEP = 1e-2
_RELATIVE_TOLERANCE = 1e-3
_ROUNDING = 16 * float(np.finfo(np.float32).eps)


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if every gradient agrees. It says where a gradient is wrong, never what it should be."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check_gradients(
    forward: Callable[..., Any] | None, backward: Callable[..., Any], /, **inputs: Any
) -> Verdict:
    """Say whether `backward` returns the gradients of `forward` at these inputs.

    Name the inputs in the order that `forward` takes them:

        check_gradients(corr2d, corr2d_backward, x=..., k=...)
        check_gradients(conv2d_forward, conv2d_backward, x=..., w=..., b=..., stride=2, padding=1)

    `backward` is called with a random `dy` and then the same inputs, except for the bias `b`.
    It must return one gradient for each input that is an array or a tensor. Keep those small:
    every entry costs two forward passes.
    """
    if forward is None:
        return Verdict(
            False,
            "Not checked: this needs your own forward pass.\n"
            "Put it in the helpers cell, run that cell, then run this one again.",
        )
    if tensors := [value for value in inputs.values() if _is_tensor(value)]:
        as_tensor = tensors[0].double().new_tensor
        forward, backward = (partial(_on_tensors, each, as_tensor) for each in (forward, backward))
        inputs = {name: _without_tensors(value) for name, value in inputs.items()}
    arrays = {name: np.array(value, float) for name, value in inputs.items() if np.ndim(value)}
    if not arrays:
        raise ValueError("give the forward pass's arrays by name, as in x=..., k=...")
    inputs |= arrays

    try:
        dy = np.random.default_rng(0).normal(size=_output(forward, inputs).shape)
        without_bias = {name: value for name, value in inputs.items() if name != "b"}
        gradients = backward(dy.copy(), *_copies(without_bias))
    except NotImplementedError:
        return Verdict(False, "Not checked: a function still raises NotImplementedError.")
    if not isinstance(gradients, tuple | list) or len(gradients) != len(arrays):
        expected = ", ".join(f"d{name}" for name in arrays)
        return Verdict(False, f"Failed: the backward pass should return ({expected}).")

    step = _RELATIVE_STEP * max(abs(array).max(initial=1.0) for array in arrays.values())
    verdicts = [
        _check_gradient(forward, inputs, name, np.asarray(gradient, float), dy, step)
        for name, gradient in zip(arrays, gradients)
    ]
    passed = all(verdicts)
    lines = ["Passed." if passed else "Failed.", *(verdict.message for verdict in verdicts)]
    return Verdict(passed, "\n  ".join(lines))


def _check_gradient(
    forward: Callable[..., Any],
    inputs: dict[str, Any],
    name: str,
    gradient: Array,
    dy: Array,
    step: float,
) -> Verdict:
    shape = inputs[name].shape
    if gradient.shape != shape:
        return Verdict(False, f"d{name} has shape {gradient.shape}, but {name} has shape {shape}.")

    def output_after(entry: tuple[int, ...], nudge: float) -> Array:
        nudged = inputs[name].copy()
        nudged[entry] += nudge
        return _output(forward, inputs | {name: nudged})

    def agrees(entry: tuple[int, ...]) -> bool:
        above, below = output_after(entry, step), output_after(entry, -step)
        slopes = dy * (above - below) / (2 * step)
        rounding = _ROUNDING * np.linalg.norm(dy * above) / step
        tolerance = _RELATIVE_TOLERANCE * abs(slopes).sum() + rounding
        return bool(abs(gradient[entry] - slopes.sum()) <= tolerance)

    wrong = [entry for entry in np.ndindex(shape) if not agrees(entry)]
    if not wrong:
        return Verdict(True, f"d{name} agrees with finite differences in every entry.")
    return Verdict(
        False,
        f"d{name} disagrees with finite differences in {len(wrong)} of {gradient.size} entries, "
        f"first at d{name}{list(wrong[0])}.",
    )


def _output(forward: Callable[..., Any], inputs: dict[str, Any]) -> Array:
    return np.array(forward(*_copies(inputs)), dtype=float)


def _copies(inputs: dict[str, Any]) -> list[Any]:
    """A function that writes into its arguments must not spoil the next call."""
    return [value.copy() if isinstance(value, np.ndarray) else value for value in inputs.values()]


def _is_tensor(value: Any) -> bool:
    return hasattr(value, "new_tensor")


def _on_tensors(function: Callable[..., Any], as_tensor: Callable[[Any], Any], *given: Any) -> Any:
    """Call a function that is written for PyTorch, with arrays going in and coming out."""
    arguments = [as_tensor(each) if isinstance(each, np.ndarray) else each for each in given]
    return _without_tensors(function(*arguments))


def _without_tensors(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_without_tensors(each) for each in value]
    return value.numpy(force=True) if _is_tensor(value) else value
