"""A backward pass that can make any combination of the usual mistakes."""

import numpy as np

from convgrader.authoring import Array

from .windows import Pair, crop, padded_size, plane, scatter, taps, windows
from .wrong_forward import Made, form, pad_wrongly, truncated

KERNEL_SLIPS = (
    "flipped-kernel/dx",
    "flipped-kernel/dw",
    "transposed-kernel/dx",
    "transposed-kernel/dx-indexed",
    "transposed-kernel/dw",
    "transposed-kernel/dw-indexed",
    "overwrites-gradient/dx-window",
    "overwrites-gradient/dx-tap",
)
POSITION_SLIPS = (
    "overwrites-gradient/dw-position",
    "mean-not-sum/dw-positions",
    "output-off-by-one/both",
    "output-off-by-one/rows",
    "output-off-by-one/columns",
    "assumes-square",
    "integer-truncation",
)
CHANNEL_SLIPS = (
    "overwrites-gradient/dx-filter",
    "overwrites-gradient/db-position",
    "mean-not-sum/db-positions",
    "mean-not-sum/dx-filters",
)
BATCH_SLIPS = (
    "overwrites-gradient/dx-everything",
    "overwrites-gradient/dw-image",
    "overwrites-gradient/dw-everything",
    "overwrites-gradient/db-image",
    "overwrites-gradient/db-everything",
    "mean-not-sum/dx-batch",
    "mean-not-sum/dw-batch",
    "mean-not-sum/dw-everything",
    "mean-not-sum/db-batch",
    "mean-not-sum/db-everything",
)
CROP_SLIPS = (
    "empty-crop/returned",
    "empty-crop/assigned",
    "fixed-crop/returned",
    "fixed-crop/assigned",
    "fixed-crop/offset",
    "uncropped-gradient",
)


def _forms(made: Made, mistake: str, gradient: str) -> set[str]:
    prefix = f"{mistake}/{gradient}-"
    return {slip.removeprefix(prefix) for slip in made if slip.startswith(prefix)}


def crop_wrongly(made: Made, padded: Array, padding: Pair) -> Array:
    right = crop(padded, padding)
    if "uncropped-gradient" in made:
        return padded
    if "fixed-crop/offset" in made:
        return padded[..., 1 : 1 + right.shape[-2], 1 : 1 + right.shape[-1]]
    how = form(made, "empty-crop") or form(made, "fixed-crop")
    if how is None:
        return right
    rows, columns = padding if form(made, "empty-crop") else (1, 1)
    cropped = padded[..., rows:-rows, columns:-columns]
    return np.broadcast_to(cropped, right.shape) if how == "assigned" else cropped


def overwrite(spread: Array, size: Pair, stride: Pair, dilation: Pair, by_tap: bool) -> Array:
    """`scatter` with = for +=. The last window wins, or the last tap if the taps are the loop."""
    image = np.zeros((*spread.shape[:-4], *size))
    shares = list(taps(spread, stride, dilation))
    for place, share in shares if by_tap else reversed(shares):
        image[place] = share
    return image


def _dx(made: Made, dy: Array, w: Array, size: Pair, stride: Pair) -> Array:
    if "flipped-kernel/dx" in made:
        w = w[..., ::-1, ::-1]
    if made & {"transposed-kernel/dx", "transposed-kernel/dx-indexed"}:
        w = np.broadcast_to(w.swapaxes(2, 3), w.shape)
    lost = _forms(made, "overwrites-gradient", "dx")
    if lost & {"filter", "everything"}:
        dy, w = dy[:, -1:], w[-1:]
    spread = np.einsum("nfij,fcuv->ncijuv", dy, w)
    stride = (1, 1) if "stride-ignored/dx" in made else stride
    if lost & {"window", "tap", "everything"}:
        dx = overwrite(spread, size, stride, (1, 1), by_tap="tap" in lost)
    else:
        dx = scatter(spread, size, stride)
    dx /= len(dy) if "mean-not-sum/dx-batch" in made else 1
    dx /= len(w) if "mean-not-sum/dx-filters" in made else 1
    return dx


def _weigh(made: Made, gradient: str, dy: Array) -> Array:
    """`dy` as it enters a sum over images and positions that overwrites or averages."""
    lost = _forms(made, "overwrites-gradient", gradient)
    averaged = _forms(made, "mean-not-sum", gradient)
    dy = dy.copy()
    if lost & {"image", "everything"}:
        dy[:-1] = 0
    if lost & {"position", "everything"}:
        dy[:, :, :-1] = dy[:, :, :, :-1] = 0
    dy /= len(dy) if averaged & {"batch", "everything"} else 1
    dy /= dy[0, 0].size if averaged & {"positions", "everything"} else 1
    return dy


def weight_gradient(made: Made, dy: Array, padded: Array, kernel: Pair, stride: Pair) -> Array:
    seen = windows(padded, kernel, (1, 1) if "stride-ignored/dw" in made else stride)
    seen = seen[:, :, : dy.shape[2], : dy.shape[3]]
    dw: Array = np.einsum("nfij,ncijuv->fcuv", _weigh(made, "dw", dy), seen)
    if "flipped-kernel/dw" in made:
        dw = dw[..., ::-1, ::-1]
    swapped = made & {"transposed-kernel/dw", "transposed-kernel/dw-indexed"}
    return dw.swapaxes(2, 3) if swapped else dw


def backward(
    made: Made, dy: Array, x: Array, w: Array, stride: Pair = (1, 1), padding: Pair = (0, 0)
) -> tuple[Array, Array, Array]:
    """(N, F, H', W') with (N, C, H, W) and (F, C, kh, kw)."""
    if any(slip.endswith("-indexed") for slip in made) and w.shape[2] != w.shape[3]:
        raise IndexError("the kernel has no such entry")
    visited = dy.copy()
    if "assumes-square" in made:
        if dy.shape[2] > dy.shape[3]:
            raise IndexError("dy has no such column")
        visited[..., dy.shape[2] :] = 0
    short = form(made, "output-off-by-one")
    # A range that stops before the last start loses it only where the stride lands on it.
    exact = [(n + 2 * p - k) % s == 0 for n, p, k, s in zip(plane(x), padding, plane(w), stride)]
    if short in ("both", "rows", "with-db") or (short == "range" and exact[0]):
        visited[:, :, -1] = 0
    if short in ("both", "columns", "with-db") or (short == "range" and exact[1]):
        visited[..., -1] = 0
    dx = _dx(made, visited, w, padded_size(plane(x), padding), stride)
    dw = weight_gradient(made, visited, pad_wrongly(made, x, padding), plane(w), stride)
    summed = _weigh(made, "db", visited if short == "with-db" else dy)
    axes = form(made, "wrong-sum-axes") or "023"
    db = np.asarray(summed.sum(tuple(map(int, axes))))
    return truncated(made, crop_wrongly(made, dx, padding), x), dw, db
