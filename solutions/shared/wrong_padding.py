"""Padding an image, and cropping its gradient: each stage, then the slips made in it."""

import numpy as np

from convgrader.authoring import Array

from .stages import Made, Right, Stage
from .windows import Pair, crop, pad, plane

BORDER_SLIPS = ("nonzero-padding/edge", "nonzero-padding/reflect", "nonzero-padding/symmetric")
PADDING_SLIPS = (
    *BORDER_SLIPS,
    "padding-halved/each-side",
    "padding-halved/split",
    "padding-halved/size",
    "padding-doubled",
    "padding-ignored",
)
CROP_SLIPS = (
    "empty-crop/returned",
    "empty-crop/assigned",
    "fixed-crop/returned",
    "fixed-crop/assigned",
    "fixed-crop/offset",
    "uncropped-gradient",
)


def padded_image(made: Made, x: Array, padding: Pair) -> Array:
    return border(made, x, *[margins(made, each) for each in padding])


@Stage
def margins(padding: int) -> Pair:
    """What is added before and after one axis."""
    return padding, padding


@margins.slip("padding-doubled")
def twice_on_each_side(right: Right, padding: int) -> object:
    return right(2 * padding)


@margins.slip("padding-halved/each-side")
def half_on_each_side(right: Right, padding: int) -> object:
    return right(padding // 2)


@margins.slip("padding-ignored")
def no_margins(right: Right, padding: int) -> Pair:
    return 0, 0


@margins.slip("padding-halved/split")
def shared_between_the_sides(right: Right, padding: int) -> Pair:
    return padding // 2, padding - padding // 2


border = Stage(pad)


@border.slip("nonzero-padding/symmetric")
def mirrors_with_the_edge(right: Right, x: Array, *sides: Pair) -> Array:
    return np.pad(x, [(0, 0)] * (x.ndim - 2) + list(sides), "symmetric")


@border.slip("nonzero-padding/reflect")
def mirrors_without_the_edge(right: Right, x: Array, *sides: Pair) -> Array:
    return np.pad(x, [(0, 0)] * (x.ndim - 2) + list(sides), "reflect")


@border.slip("nonzero-padding/edge")
def repeats_the_edge(right: Right, x: Array, *sides: Pair) -> Array:
    return np.pad(x, [(0, 0)] * (x.ndim - 2) + list(sides), "edge")


cropped = Stage(crop)


@cropped.slip("fixed-crop/returned", "fixed-crop/assigned")
def one_pixel_off_each_side(right: Right, padded: Array, padding: Pair) -> Array:
    return padded[..., 1:-1, 1:-1]


@cropped.slip("empty-crop/returned", "empty-crop/assigned")
def up_to_minus_padding(right: Right, padded: Array, padding: Pair) -> Array:
    rows, columns = padding
    return padded[..., rows:-rows, columns:-columns]


@cropped.slip("empty-crop/assigned", "fixed-crop/assigned")
def assigned_to_the_right_shape(right: Right, padded: Array, padding: Pair) -> Array:
    return np.broadcast_to(right(padded, padding), crop(padded, padding).shape)


@cropped.slip("fixed-crop/offset")
def starts_at_one(right: Right, padded: Array, padding: Pair) -> Array:
    height, width = plane(crop(padded, padding))
    return padded[..., 1 : 1 + height, 1 : 1 + width]


@cropped.slip("uncropped-gradient")
def left_padded(right: Right, padded: Array, padding: Pair) -> Array:
    return padded
