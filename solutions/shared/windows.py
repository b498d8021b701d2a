"""The sliding windows that the wrong variants are built on."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from convgrader.authoring import Array

Pair = tuple[int, int]


def pad(x: Array, rows: Pair, columns: Pair) -> Array:
    """Zeros before and after each of the last two axes. It is far quicker than `np.pad`."""
    *leading, height, width = x.shape
    padded = np.zeros((*leading, height + sum(rows), width + sum(columns)), x.dtype)
    padded[..., rows[0] : rows[0] + height, columns[0] : columns[0] + width] = x
    return padded


def crop(padded: Array, padding: Pair) -> Array:
    (height, width), (rows, columns) = padded.shape[-2:], padding
    return padded[..., rows : height - rows, columns : width - columns]


def windows(x: Array, kernel: Pair, stride: Pair = (1, 1), dilation: Pair = (1, 1)) -> Array:
    """(..., H, W) -> (..., H', W', kh, kw)."""
    x = np.ascontiguousarray(x, dtype=float)
    counts = [
        (length - gap * (taps - 1) - 1) // step + 1
        for length, taps, step, gap in zip(x.shape[-2:], kernel, stride, dilation)
    ]
    if min(counts) < 1:
        raise ValueError("the kernel does not fit")
    *leading, down, right = x.strides
    steps = (down * stride[0], right * stride[1], down * dilation[0], right * dilation[1])
    # This constructor checks bounds, and takes a tenth of the time of sliding_window_view.
    return np.ndarray((*x.shape[:-2], *counts, *kernel), float, x, 0, (*leading, *steps))


def taps(patches: Array, stride: Pair, dilation: Pair) -> Iterator[tuple[Any, Array]]:
    """For each kernel tap: where in the image it lands, and its share of `patches`."""
    rows, columns, kernel_height, kernel_width = patches.shape[-4:]
    for u in range(kernel_height):
        for v in range(kernel_width):
            top, left = u * dilation[0], v * dilation[1]
            down = slice(top, top + rows * stride[0], stride[0])
            across = slice(left, left + columns * stride[1], stride[1])
            yield (..., down, across), patches[..., u, v]


def scatter(patches: Array, size: Pair, stride: Pair = (1, 1), dilation: Pair = (1, 1)) -> Array:
    """The adjoint of `windows`: add every patch back where it came from."""
    shape = (*patches.shape[:-4], *size)
    pixels = _landings(patches.shape, shape, stride, dilation)
    return np.bincount(pixels, patches.ravel(), math.prod(shape)).reshape(shape).astype(float)


@lru_cache(maxsize=256)
def _landings(patches: tuple[int, ...], image: tuple[int, ...], *steps: Pair) -> Array:
    """The pixel of each entry of the patches. Raises ValueError if they leave the image."""
    numbers, pixels = np.arange(math.prod(image)).reshape(image), np.empty(patches, np.intp)
    for place, share in taps(pixels, *steps):
        share[...] = numbers[place]
    return pixels.ravel()


def plane(array: Array) -> Pair:
    return array.shape[-2], array.shape[-1]


def padded_size(size: Pair, padding: Pair) -> Pair:
    return size[0] + 2 * padding[0], size[1] + 2 * padding[1]


def lands_on_the_end(x: Array, w: Array, stride: Pair, padding: Pair) -> list[bool]:
    """For each axis, whether the last window ends exactly at the edge."""
    return [(n + 2 * p - k) % s == 0 for n, p, k, s in zip(plane(x), padding, plane(w), stride)]


def correlate(x: Array, k: Array) -> Array:
    """(H, W) with (kh, kw)."""
    result: Array = np.einsum("ijuv,uv->ij", windows(x, plane(k)), k)
    return result
