"""A model-written sample: window views and matrix products."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def pad(x, padding):
    return np.pad(x, [(0, 0), (0, 0), *((p, p) for p in padding)])


def windows(x, kernel, stride, dilation=(1, 1)):
    """A view of x with the axes (N, C, kh, kw, H', W')."""
    span = np.multiply(dilation, np.subtract(kernel, 1)) + 1
    view = sliding_window_view(x, span, axis=(2, 3), writeable=x.flags.writeable)
    view = view[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    return view.transpose(0, 1, 4, 5, 2, 3)


def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    view = windows(pad(x, padding), kernel, stride, dilation)
    return view.reshape(len(x), math.prod(view.shape[1:4]), -1)


def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    padded = pad(np.zeros(x_shape), padding)
    view = windows(padded, kernel, stride, dilation)
    taps = cols.reshape(view.shape)
    for u, v in np.ndindex(*kernel):
        view[:, :, u, v] += taps[:, :, u, v]
    return padded[:, :, padding[0] :, padding[1] :][:, :, : x_shape[2], : x_shape[3]]


def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    view = windows(pad(x, padding), w.shape[2:], stride, dilation)
    cols = view.reshape(len(x), groups, w[0].size, -1)
    y = w.reshape(groups, -1, w[0].size) @ cols
    return y.reshape(len(x), len(w), *view.shape[4:]) + b[:, None, None]


def maxpool_forward(x, kernel, stride):
    return windows(x, kernel, stride).max(axis=(2, 3))


def maxpool_backward(dy, x, kernel, stride):
    cols = im2col(x, kernel, stride).reshape(*x.shape[:2], math.prod(kernel), -1)
    dcols = np.zeros(cols.shape)
    np.put_along_axis(dcols, cols.argmax(2, keepdims=True), dy.reshape(*x.shape[:2], 1, -1), 2)
    return col2im(dcols.reshape(len(x), -1, dcols.shape[3]), x.shape, kernel, stride)
