"""How `edge_kernel` is judged. Many kernels are right, so only their responses are looked at."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Verdict = tuple[str, dict[str, NDArray[Any]], str] | None
"""A sentence for the student, arrays to draw, and an id for the grader's rules."""


def _across_an_edge(weights: NDArray[Any]) -> NDArray[Any]:
    """The responses on the way from a bright area (1) to a dark one (0).

    Each is the weight that still lies on the bright side. The first is that of a flat area.
    """
    return np.append(np.cumsum(weights)[::-1], 0.0)


def detects_edges(returned: Any, direction: str) -> Verdict:
    try:
        kernel = np.array(returned)
    except ValueError:
        return "The rows of your kernel differ in length.", {}, "ragged"
    if kernel.dtype.kind not in "iuf" or kernel.ndim != 2:
        return "The kernel must be 2-D and hold numbers, even if it has one row.", {}, "not-2d"
    if not kernel.size or max(kernel.shape) > 5 or not np.isfinite(kernel).all():
        return "The kernel must be from 1x1 to 5x5, and hold finite numbers.", {}, "size"
    kernel = kernel.astype(float)
    other = "horizontal" if direction == "vertical" else "vertical"
    responses = {
        "vertical": _across_an_edge(kernel.sum(axis=0)),
        "horizontal": _across_an_edge(kernel.sum(axis=1)),
    }
    zero = 1e-6 * np.abs(kernel).sum()
    wanted, unwanted = responses[direction], responses[other]
    reacts, leaks = np.abs(wanted).max() > zero, np.abs(unwanted).max() > zero
    pictures = {"your kernel": kernel}
    pictures |= {f"response across a {name} edge": each for name, each in responses.items()}
    if abs(wanted[0]) > zero:
        said = "On a flat area your kernel should give 0, but it does not."
        return f"{said} Its weights add up to {kernel.sum():.6g}.", pictures, "flat"
    if leaks and reacts:
        return f"Your kernel responds to {other} edges too.", pictures, "both-edges"
    if leaks:
        return f"Your kernel responds to {other} edges instead.", pictures, "other-edge"
    if not reacts:
        return f"Your kernel does not respond to a {direction} edge.", pictures, "no-response"
    if wanted.max() <= zero:
        return "From bright to dark, your kernel's response is negative.", pictures, "negative"
    if wanted.min() < -zero:
        return "From bright to dark, the response is negative in places.", pictures, "mixed-signs"
    return None
