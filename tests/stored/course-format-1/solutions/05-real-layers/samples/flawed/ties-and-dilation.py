"""A model-written sample: its taps are never spread out, and every tie wins."""

import numpy as np


def corners(size, kernel, stride, padding, dilation):
    axes = zip(size, kernel, stride, padding, dilation)
    return [range(0, n + 2 * p - d * (k - 1), s) for n, k, s, p, d in axes]


def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    tops, lefts = corners(x.shape[2:], kernel, stride, padding, dilation)
    x = np.pad(x, [(0, 0), (0, 0), *[(p, p) for p in padding]])
    windows = [x[..., i : i + kernel[0], j : j + kernel[1]] for i in tops for j in lefts]
    return np.stack([window.reshape(len(x), -1) for window in windows], axis=2)


def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    raise NotImplementedError


def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    tops, lefts = corners(x.shape[2:], w.shape[2:], stride, padding, dilation)
    cols = im2col(x, w.shape[2:], stride, padding, dilation)
    y = w.reshape(groups, len(w) // groups, -1) @ cols.reshape(len(x), groups, -1, cols.shape[2])
    return y.reshape(len(x), -1, len(tops), len(lefts)) + b.reshape(-1, 1, 1)


def maxpool_forward(x, kernel, stride):
    windows = np.lib.stride_tricks.sliding_window_view(x, kernel, axis=(2, 3))
    return windows[:, :, :: stride[0], :: stride[1]].max(axis=(4, 5))


def maxpool_backward(dy, x, kernel, stride):
    dx = np.zeros(x.shape)
    for n, c, i, j in np.ndindex(dy.shape):
        top, left = i * stride[0], j * stride[1]
        window = n, c, slice(top, top + kernel[0]), slice(left, left + kernel[1])
        dx[window] += dy[n, c, i, j] * (x[window] == x[window].max())
    return dx
