"""Known mistakes: output shapes."""

import math
from typing import Any

from convgrader.authoring import Array, Mistakes

from ..shared.anywhere import Right, add_image_mistakes, add_square_pattern, as_floats
from ..shared.windows import Pair, plane
from ..shared.wrong_forward import (
    BORDER_SLIPS,
    KERNEL_SLIPS,
    PADDING_SLIPS,
    SIZE_SLIPS,
    STRIDE_SLIPS,
    Made,
    form,
    forward_2d,
    pad_sides,
)

mistakes = Mistakes()
FORMULA_SLIPS = (
    "output-off-by-one/no-plus-one",
    "output-off-by-one/inside",
    "output-off-by-one/range",
    "ceil-not-floor/up",
    "ceil-not-floor/nearest",
    "ceil-not-floor/nearest-last",
    "ceil-not-floor/half-up",
    "float-size/floored",
    "float-size/divided",
    "padding-ignored",
)
SAME_SLIPS = ("extra-padding-before", "padding-doubled", "padding-halved")

add_image_mistakes(mistakes, "corr2d_same", controls=["even-kernel", "kernel-extremes"])
add_image_mistakes(mistakes, "corr2d_strided", controls=["kernel-sizes"])
add_square_pattern(
    mistakes, "corr2d_strided", fails="per-axis", controls=["stride", "wide-padding"]
)
add_square_pattern(mistakes, "output_shape", fails="non-square")
mistakes.model(
    "corr2d_strided", "flipped-kernel", *KERNEL_SLIPS, *SIZE_SLIPS, *PADDING_SLIPS, *STRIDE_SLIPS
)(forward_2d)
mistakes.variant("float-size", "same_padding", "receptive_field")(as_floats)


@mistakes.model("output_size", *FORMULA_SLIPS, "padding-doubled", "padding-halved")
def output_size(made: Made, n: int, k: int, total_padding: int, stride: int) -> float:
    total_padding *= 2 if "padding-doubled" in made else "padding-ignored" not in made
    total_padding //= 2 if "padding-halved" in made else 1
    if stride < 1 or k > n + total_padding:
        raise ValueError("the kernel does not fit")
    moves = (n - k + total_padding) / stride
    if "output-off-by-one/inside" in made:
        moves += 1 / stride - 1
    if "output-off-by-one/range" in made:
        moves -= 1 / stride
    rounded = {
        "up": math.ceil(moves),
        "nearest": round(moves),
        "nearest-last": round(moves + 1) - 1,
        "half-up": math.floor(moves + 0.5),
    }
    size: float = rounded.get(form(made, "ceil-not-floor") or "", math.floor(moves + 1e-9))
    size = moves if "float-size/divided" in made else size
    size += "output-off-by-one/no-plus-one" not in made
    return float(size) if form(made, "float-size") else size


@mistakes.model(
    "output_shape",
    *FORMULA_SLIPS,
    "padding-halved",
    "padding-doubled",
    "assumes-square/image",
    "assumes-square/kernel",
    "transposed-kernel",
    "channels-swapped",
)
def output_shape(
    made: Made, x_shape: tuple[int, ...], w_shape: tuple[int, ...], stride: int, padding: int
) -> tuple[float, ...]:
    (channels, height, width), (filters, expected, rows, columns) = x_shape, w_shape
    if channels != expected:
        raise ValueError("the channels disagree")
    width = height if "assumes-square/image" in made else width
    columns = rows if "assumes-square/kernel" in made else columns
    kernel = (columns, rows) if "transposed-kernel" in made else (rows, columns)
    sizes = [output_size(made, n, k, 2 * padding, stride) for n, k in zip((height, width), kernel)]
    return (channels if "channels-swapped" in made else filters, *sizes)


@mistakes.model("same_padding", *SAME_SLIPS, "padding-symmetric/up", "padding-symmetric/down")
def same_padding(made: Made, k: int) -> Pair:
    if side := form(made, "padding-symmetric"):
        return (k // 2, k // 2) if side == "up" else ((k - 1) // 2, (k - 1) // 2)
    total = (k - 1) * (2 if "padding-doubled" in made else 1)
    total //= 2 if "padding-halved" in made else 1
    less, more = total // 2, total - total // 2
    return (more, less) if "extra-padding-before" in made else (less, more)


@mistakes.variant("float-size/divided", "same_padding")
def halves(right: Right, k: int) -> tuple[float, float]:
    half = sum(right(k)) / 2
    return half, half


@mistakes.model(
    "corr2d_same",
    "flipped-kernel",
    *KERNEL_SLIPS,
    *SIZE_SLIPS,
    *BORDER_SLIPS,
    *SAME_SLIPS,
    "padding-doubled/cropped",
    "padding-symmetric/up",
    "padding-symmetric/down",
    "padding-ignored",
)
def corr2d_same(made: Made, x: Array, k: Array) -> Array:
    cropped = "padding-doubled/cropped" in made
    padding_slips = made | {"padding-doubled"} if cropped else made
    sides = [same_padding(padding_slips, length) for length in plane(k)]
    padded = x if "padding-ignored" in made else pad_sides(made, x, *sides)
    y = forward_2d(made, padded, k)
    return y[: x.shape[0], : x.shape[1]] if cropped else y


@mistakes.model(
    "receptive_field",
    "stride-ignored",
    "layers-reversed",
    "stride-too-early",
    "strides-not-multiplied",
    "output-off-by-one",
)
def receptive_field(made: Made, layers: list[Pair]) -> int:
    span, jump = int("output-off-by-one" not in made), 1
    for kernel, stride in layers[:: -1 if "layers-reversed" in made else 1]:
        stride = 1 if "stride-ignored" in made else stride
        following = stride if "strides-not-multiplied" in made else jump * stride
        span += (kernel - 1) * (following if "stride-too-early" in made else jump)
        jump = following
    return span


@mistakes.variant("mutates-input", "receptive_field")
def empties_the_list(right: Right, layers: list[Pair]) -> Any:
    span = right(layers)
    layers.clear()
    return span
