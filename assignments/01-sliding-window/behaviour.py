"""How `edge_kernel` is judged. Many kernels are right, so only their responses are looked at."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Verdict = tuple[str, dict[str, NDArray[Any]], str] | None
"""A sentence for the student, arrays to draw, and an id for the grader's rules."""


def translatable(text: str) -> str:
    """Marks a text that is translated when the assignment is released in another language."""
    return text


# By the direction that is asked for.
_BOTH_EDGES = {
    "vertical": translatable("Your kernel responds to horizontal edges too."),
    "horizontal": translatable("Your kernel responds to vertical edges too."),
}
_OTHER_EDGE = {
    "vertical": translatable("Your kernel responds to horizontal edges instead."),
    "horizontal": translatable("Your kernel responds to vertical edges instead."),
}
_NO_RESPONSE = {
    "vertical": translatable("Your kernel does not respond to a vertical edge."),
    "horizontal": translatable("Your kernel does not respond to a horizontal edge."),
}


def _across_an_edge(weights: NDArray[Any]) -> NDArray[Any]:
    """The responses on the way from a bright area (1) to a dark one (0).

    Each is the weight that still lies on the bright side. The first is that of a flat area.
    """
    return np.append(np.cumsum(weights)[::-1], 0.0)


def detects_edges(returned: Any, direction: str) -> Verdict:
    try:
        kernel = np.array(returned)
    except ValueError:
        said = translatable("The rows of your kernel differ in length.")
        return said, {}, "ragged"
    if kernel.dtype.kind not in "iuf" or kernel.ndim != 2:
        said = translatable("The kernel must be 2-D and hold numbers, even if it has one row.")
        return said, {}, "not-2d"
    if not kernel.size or max(kernel.shape) > 5 or not np.isfinite(kernel).all():
        said = translatable("The kernel must be from 1x1 to 5x5, and hold finite numbers.")
        return said, {}, "size"
    kernel = kernel.astype(float)
    other = "horizontal" if direction == "vertical" else "vertical"
    responses = {
        "vertical": _across_an_edge(kernel.sum(axis=0)),
        "horizontal": _across_an_edge(kernel.sum(axis=1)),
    }
    zero = 1e-6 * np.abs(kernel).sum()
    wanted, unwanted = responses[direction], responses[other]
    reacts, leaks = np.abs(wanted).max() > zero, np.abs(unwanted).max() > zero
    pictures = {
        translatable("your kernel"): kernel,
        translatable("response across a vertical edge"): responses["vertical"],
        translatable("response across a horizontal edge"): responses["horizontal"],
    }
    if abs(total := wanted[0]) > zero:
        said = translatable(
            f"On a flat area your kernel should give 0, but its weights add up to {total:.6g}."
        )
        return said, pictures, "flat"
    if leaks and reacts:
        return _BOTH_EDGES[direction], pictures, "both-edges"
    if leaks:
        return _OTHER_EDGE[direction], pictures, "other-edge"
    if not reacts:
        return _NO_RESPONSE[direction], pictures, "no-response"
    if wanted.max() <= zero:
        said = translatable("From bright to dark, your kernel's response is negative.")
        return said, pictures, "negative"
    if wanted.min() < -zero:
        said = translatable("From bright to dark, the response is negative in places.")
        return said, pictures, "mixed-signs"
    return None
