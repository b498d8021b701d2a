"""How `edge_kernel` is judged. Many kernels are right, so only their responses are looked at."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Verdict = tuple[str, dict[str, NDArray[Any]]] | None


def _across_an_edge(weights: NDArray[Any]) -> NDArray[Any]:
    """The responses on the way from a bright area (1) to a dark one (0).

    Each is the weight that still lies on the bright side. The first is that of a flat area.
    """
    return np.append(np.cumsum(weights)[::-1], 0.0)


def detects_edges(returned: Any, direction: str) -> Verdict:
    try:
        kernel = np.array(returned)
    except ValueError:
        return "the rows of the kernel differ in length", {}
    if kernel.dtype.kind not in "iuf" or kernel.ndim != 2:
        return "the kernel must be a 2-D array of numbers, even if it has one row", {}
    if not kernel.size or max(kernel.shape) > 5 or not np.isfinite(kernel).all():
        return "the kernel must be 1x1 to 5x5, and hold finite numbers", {}
    kernel = kernel.astype(float)
    other = "horizontal" if direction == "vertical" else "vertical"
    responses = {
        "vertical": _across_an_edge(kernel.sum(axis=0)),
        "horizontal": _across_an_edge(kernel.sum(axis=1)),
    }
    zero = 1e-6 * np.abs(kernel).sum()
    wanted, unwanted = responses[direction], responses[other]
    reacts, leaks = np.abs(wanted).max() > zero, np.abs(unwanted).max() > zero
    if abs(wanted[0]) > zero:
        message = "the response on a flat area is not zero"
    elif leaks:
        message = f"it responds to {other} edges {'too' if reacts else 'instead'}"
    elif not reacts:
        message = f"it does not respond to a {direction} edge"
    elif wanted.min() < -zero:
        extent = "in places" if wanted.max() > zero else "where it should be positive"
        message = f"on a bright-to-dark edge the response is negative {extent}"
    else:
        return None
    pictures = {f"response across a {name} edge": each for name, each in responses.items()}
    return message, {"your kernel": kernel, **pictures}
