"""A forward convolution that can make any combination of the usual mistakes."""

import math
from functools import lru_cache

import numpy as np

from convgrader.authoring import Array

from .windows import Pair, pad, plane, windows

Made = frozenset[str]

SIZE_SLIPS = (
    "output-off-by-one/size",
    "output-off-by-one/rows",
    "output-off-by-one/columns",
    "output-off-by-one/first",
    "output-off-by-one/loops",
    "output-off-by-one/row-loop",
    "output-off-by-one/column-loop",
    "assumes-square/output",
)
KERNEL_SLIPS = (
    "transposed-kernel/first",
    "transposed-kernel/broadcast",
    "transposed-kernel/indexed",
    "transposed-kernel/flattened",
    "assumes-square/kernel",
    "mean-not-sum/window",
    "integer-truncation",
)
CHANNEL_SLIPS = ("last-channel-only", "first-channel-only", "mean-not-sum/channels")
BIAS_SLIPS = ("bias-missing", "bias-repeated/channel")
BORDER_SLIPS = ("nonzero-padding/edge", "nonzero-padding/reflect", "nonzero-padding/symmetric")
PADDING_SLIPS = (
    *BORDER_SLIPS,
    "padding-halved/each-side",
    "padding-halved/split",
    "padding-halved/size",
    "padding-doubled",
    "padding-ignored",
)
STRIDE_SLIPS = (
    "stride-ignored",
    "stride-ignored/rows",
    "stride-ignored/columns",
    "output-off-by-one/range",
    "output-off-by-one/range-size",
    "output-off-by-one/plus-one-inside",
    "ceil-not-floor/up",
    "ceil-not-floor/nearest",
    "ceil-not-floor/zero-filled",
)


@lru_cache(maxsize=4096)
def form(made: Made, mistake: str) -> str | None:
    """The form in which `mistake` is made, if it is."""
    forms = [slip.partition("/")[2] for slip in made if slip.partition("/")[0] == mistake]
    return min(forms, default=None)


def pad_sides(made: Made, x: Array, rows: Pair, columns: Pair) -> Array:
    widths = [(0, 0)] * (x.ndim - 2) + [rows, columns]
    mode = form(made, "nonzero-padding") or "constant"
    padded: Array = np.pad(x, widths, mode)  # type: ignore[call-overload]
    return padded


def pad_wrongly(made: Made, x: Array, padding: Pair) -> Array:
    rows, columns = padding
    if "padding-halved/split" in made:
        return pad_sides(made, x, *[(total // 2, total - total // 2) for total in padding])
    if "padding-halved/each-side" in made:
        rows, columns = rows // 2, columns // 2
    if "padding-doubled" in made:
        rows, columns = 2 * rows, 2 * columns
    if "padding-ignored" in made:
        rows = columns = 0
    if form(made, "nonzero-padding"):
        return pad_sides(made, x, (rows, rows), (columns, columns))
    return pad(x, (rows, columns))


def patches(
    made: Made, x: Array, kernel: Pair, stride: Pair, padding: Pair, dilation: Pair = (1, 1)
) -> Array:
    """The windows that the wrong code visits: (..., H', W', kh, kw)."""
    padded = pad_wrongly(made, x, padding)
    spans = [n - d * (k - 1) - 1 for n, k, d in zip(plane(padded), kernel, dilation)]
    if "padding-halved/size" in made:
        spans = [span - side for span, side in zip(spans, padding)]
    rows, columns = [span // step + 1 for span, step in zip(spans, stride)]
    if "output-off-by-one/range-size" in made:
        rows, columns = [len(range(0, span, step)) for span, step in zip(spans, stride)]
    if "output-off-by-one/plus-one-inside" in made:
        rows, columns = [(span + 1) // step for span, step in zip(spans, stride)]
    if rounding := form(made, "ceil-not-floor"):
        to_integer = round if rounding == "nearest" else math.ceil
        rows, columns = [to_integer(span / step) + 1 for span, step in zip(spans, stride)]
        padded = _overhang(padded, spans, (rows, columns), kernel, stride, rounding)
    if "assumes-square/output" in made:
        if rows > columns:
            raise ValueError("a window hangs over the edge")
        columns = rows
    rows -= bool(made & {"output-off-by-one/size", "output-off-by-one/rows"})
    columns -= bool(made & {"output-off-by-one/size", "output-off-by-one/columns"})
    if min(rows, columns) <= 0:
        return np.zeros((*x.shape[:-2], rows, columns, *kernel))
    step = (
        1 if made & {"stride-ignored", "stride-ignored/rows"} else stride[0],
        1 if made & {"stride-ignored", "stride-ignored/columns"} else stride[1],
    )
    gaps = (1, 1) if "dilation-ignored" in made else dilation
    top = int("output-off-by-one/first" in made)
    left = top or int("output-off-by-one/first-column" in made)
    return windows(padded, kernel, step, gaps)[..., top:rows, left:columns, :, :]


def _overhang(
    padded: Array, spans: list[int], counts: Pair, kernel: Pair, stride: Pair, rounding: str
) -> Array:
    """Extend the image under a last window that is cut short, as NumPy's broadcasting would."""
    for axis, span, count, taps, step in zip((-2, -1), spans, counts, kernel, stride):
        missing = (count - 1) * step - span
        if missing > 0:
            if rounding != "zero-filled" and taps - missing != 1 and taps != 1:
                raise ValueError("a window hangs over the edge")
            edge = padded.take([-1] * missing, axis)
            filled = rounding != "zero-filled" and taps != 1
            padded = np.concatenate([padded, edge * filled], axis)
    return padded


def skip_last(made: Made, y: Array, exact: tuple[bool, bool] = (True, True)) -> Array:
    """Loops that stop early leave zeros. `exact` says on which axes the stride divides evenly."""
    ranged = "output-off-by-one/range" in made
    if made & {"output-off-by-one/loops", "output-off-by-one/row-loop"} or (ranged and exact[0]):
        y[..., -1:, :] = 0
    if made & {"output-off-by-one/loops", "output-off-by-one/column-loop"} or (ranged and exact[1]):
        y[..., -1:] = 0
    return y


def forward(
    made: Made,
    x: Array,
    w: Array,
    b: Array | None = None,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
) -> Array:
    """(N, C, H, W) with (F, C, kh, kw)."""
    if "flipped-kernel" in made:
        w = w[..., ::-1, ::-1]
    if "assumes-square/kernel" in made and w.shape[2] != w.shape[3]:
        raise ValueError("the window and the kernel differ in shape")
    if "transposed-kernel/first" in made:
        w = w.swapaxes(2, 3)
    if "transposed-kernel/flattened" in made:
        w = w.swapaxes(2, 3).reshape(w.shape)
    seen = patches(made, x, plane(w), stride, padding, dilation)
    if form(made, "transposed-kernel") in ("broadcast", "indexed"):
        if "transposed-kernel/indexed" in made and w.shape[2] != w.shape[3]:
            raise IndexError("the kernel has no such entry")
        w = w.swapaxes(2, 3)
    channels, window = w.shape[1], w.shape[2] * w.shape[3]
    if made & {"last-channel-only", "first-channel-only"}:
        only = slice(-1, None) if "last-channel-only" in made else slice(1)
        seen, w = seen[:, only], w[:, only]
    y: Array = np.einsum("ncijuv,fcuv->nfij", seen, w)
    y /= window if made & {"mean-not-sum/window", "mean-not-sum/all"} else 1
    y /= channels if made & {"mean-not-sum/channels", "mean-not-sum/all"} else 1
    y /= len(x) if "mean-not-sum/batch" in made else 1
    if b is not None and "bias-missing" not in made:
        times = {"channel": channels, "weight": channels * window, "tap": window}
        y += b[:, None, None] * times.get(form(made, "bias-repeated") or "", 1)
    rows, columns = [
        (n + 2 * p - k) % s == 0 for n, p, k, s in zip(plane(x), padding, plane(w), stride)
    ]
    return truncated(made, skip_last(made, y, (rows, columns)), x)


def forward_2d(
    made: Made, x: Array, k: Array, stride: Pair = (1, 1), padding: Pair = (0, 0)
) -> Array:
    y: Array = forward(made, x[None, None], k[None, None], None, stride, padding)[0, 0]
    return y


def truncated(made: Made, result: Array, image: Array) -> Array:
    if "integer-truncation" in made and image.dtype.kind != "f":
        # Through int64, since a negative float has no defined value as a uint8.
        return result.astype(np.int64).astype(image.dtype)
    return result
