"""A model-written sample: index tables, bincount, FFTs, float32, recursion and lists."""

import math

import numpy as np


def addresses(shape, kernel, stride, padding=(0, 0), dilation=(1, 1)):
    """Number the pixels from 1, with 0 for padding. The axes are (N, C, kh, kw, H', W')."""
    numbers = np.arange(1, math.prod(shape) + 1).reshape(shape)
    numbers = np.pad(numbers, [(0, 0), (0, 0), *((p, p) for p in padding)])

    def reads(axis):
        taps = np.arange(kernel[axis]) * dilation[axis]
        return np.add.outer(taps, np.arange(0, numbers.shape[2 + axis] - taps[-1], stride[axis]))

    return numbers[:, :, reads(0)[:, None, :, None], reads(1)[None, :, None, :]]


def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    table = addresses(x.shape, kernel, stride, padding, dilation)
    return np.append(0, x)[table].reshape(len(x), -1, math.prod(table.shape[4:])).tolist()


def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    table = addresses(x_shape, kernel, stride, padding, dilation)
    sums = np.bincount(table.ravel(), cols.ravel(), math.prod(x_shape) + 1)
    return sums[1:].reshape(x_shape).astype(np.float32)


def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    if groups > 1:
        depth, filters = w.shape[1], len(w) // groups
        settings = (stride, padding, dilation)
        first = conv2d(x[:, :depth], w[:filters], b[:filters], *settings)
        rest = conv2d(x[:, depth:], w[filters:], b[filters:], *settings, groups - 1)
        return np.hstack([first, rest])
    spans = [(w.shape[2 + axis] - 1) * dilation[axis] + 1 for axis in (0, 1)]
    dilated = np.zeros((*w.shape[:2], *spans), np.float32)
    dilated[..., :: dilation[0], :: dilation[1]] = w
    size = [x.shape[2 + axis] + 2 * padding[axis] for axis in (0, 1)]
    spectrum = np.fft.rfft2(np.float32(x), size)[:, None] * np.fft.rfft2(dilated, size).conj()
    y = np.roll(np.fft.irfft2(spectrum.sum(axis=2), size), padding, axis=(2, 3))
    y = y[..., : size[0] - spans[0] + 1 : stride[0], : size[1] - spans[1] + 1 : stride[1]]
    return y + np.float32(b)[:, None, None]


def maxpool_forward(x, kernel, stride):
    values = x.astype(np.float32).take(addresses(x.shape, kernel, stride) - 1)
    return np.sort(np.sort(values, axis=2), axis=3)[:, :, -1, -1].tolist()


def maxpool_backward(dy, x, kernel, stride):
    """The first maximum in row-major order is the one with the lowest address."""
    table = addresses(x.shape, kernel, stride) - 1
    values = x.astype(np.float32).take(table)
    tied = values == values.max(axis=(2, 3), keepdims=True)
    winners = np.where(tied, table, x.size).min(axis=(2, 3))
    return np.bincount(winners.ravel(), dy.ravel(), x.size).reshape(x.shape).tolist()
