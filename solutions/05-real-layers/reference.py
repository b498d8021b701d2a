"""Reference solutions: real layers."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pair = tuple[int, int]


@lru_cache
def _pixels_read(
    size: tuple[int, ...], kernel: Pair, stride: Pair, padding: Pair, dilation: Pair
) -> Array:
    """(kh, kw, H', W'): each tap's pixel, counted row by row. The padding is number H * W."""
    rows, columns = [
        np.add.outer(np.arange(taps) * gap, np.arange(-side, n + side - gap * (taps - 1), step))
        for n, taps, step, side, gap in zip(size, kernel, stride, padding, dilation)
    ]
    rows, columns = rows[:, None, :, None], columns[None, :, None, :]
    inside = (rows >= 0) & (rows < size[0]) & (columns >= 0) & (columns < size[1])
    return np.where(inside, rows * size[1] + columns, size[0] * size[1])


def _gather(x: Array, pixels: Array) -> Array:
    flat = np.concatenate([x.reshape(*x.shape[:2], -1), np.zeros((*x.shape[:2], 1))], axis=2)
    return np.asarray(flat[:, :, pixels])


def im2col(
    x: Array, kernel: Pair, stride: Pair = (1, 1), padding: Pair = (0, 0), dilation: Pair = (1, 1)
) -> Array:
    pixels = _pixels_read(x.shape[2:], kernel, stride, padding, dilation)
    return _gather(x, pixels).reshape(len(x), -1, pixels[0, 0].size)


def col2im(
    cols: Array,
    x_shape: tuple[int, ...],
    kernel: Pair,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
) -> Array:
    pixels = _pixels_read(x_shape[2:], kernel, stride, padding, dilation).ravel()
    area = x_shape[2] * x_shape[3]
    planes = [np.bincount(pixels, each, area)[:area] for each in cols.reshape(-1, pixels.size)]
    return np.reshape(planes, x_shape)


def conv2d(
    x: Array,
    w: Array,
    b: Array,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
    groups: int = 1,
) -> Array:
    pixels = _pixels_read(x.shape[2:], (w.shape[2], w.shape[3]), stride, padding, dilation)
    cols = _gather(x, pixels).reshape(len(x), groups, w[0].size, -1)
    product = w.reshape(groups, -1, w[0].size) @ cols
    return np.asarray(product.reshape(len(x), len(w), *pixels.shape[2:]) + b[:, None, None])


def maxpool_forward(x: Array, kernel: Pair, stride: Pair) -> Array:
    pixels = _pixels_read(x.shape[2:], kernel, stride, (0, 0), (1, 1))
    return np.asarray(_gather(x, pixels).max(axis=(2, 3)))


def maxpool_backward(dy: Array, x: Array, kernel: Pair, stride: Pair) -> Array:
    seen = im2col(x, kernel, stride).reshape(*x.shape[:2], kernel[0] * kernel[1], -1)
    wins = seen.argmax(axis=2, keepdims=True) == np.arange(seen.shape[2])[:, None]
    routed = wins * dy.reshape(*x.shape[:2], 1, -1)
    return col2im(routed.reshape(len(x), -1, seen.shape[3]), x.shape, kernel, stride)
