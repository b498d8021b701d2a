"""A model-written sample: plain loops."""

import numpy as np


def corr2d_multi_in(x, k):
    channels, height, width = x.shape
    _, kh, kw = k.shape
    y = np.zeros((height - kh + 1, width - kw + 1))
    for i in range(y.shape[0]):
        for j in range(y.shape[1]):
            for c in range(channels):
                for u in range(kh):
                    for v in range(kw):
                        y[i, j] += k[c, u, v] * x[c, i + u, j + v]
    return y


def corr2d_multi_in_out(x, w):
    maps = []
    for o in range(w.shape[0]):
        maps.append(corr2d_multi_in(x, w[o]))
    return np.array(maps)


def conv1x1(x, w, b):
    y = corr2d_multi_in_out(x, w)
    for o in range(y.shape[0]):
        for i in range(y.shape[1]):
            for j in range(y.shape[2]):
                y[o, i, j] += b[o]
    return y


def conv2d_forward(x, w, b, stride=1, padding=0):
    batch, channels, height, width = x.shape
    filters, _, kh, kw = w.shape
    out_height = (height + 2 * padding - kh) // stride + 1
    out_width = (width + 2 * padding - kw) // stride + 1
    y = np.zeros((batch, filters, out_height, out_width))
    for n in range(batch):
        padded = np.zeros((channels, height + 2 * padding, width + 2 * padding))
        for c in range(channels):
            for i in range(height):
                for j in range(width):
                    padded[c, i + padding, j + padding] = x[n, c, i, j]
        # Work out every window, then keep those that the stride lands on.
        maps = corr2d_multi_in_out(padded, w)
        for o in range(filters):
            for i in range(out_height):
                for j in range(out_width):
                    y[n, o, i, j] = maps[o, i * stride, j * stride] + b[o]
    return y


def count_operations(w_shape, out_height, out_width):
    filters, channels, kh, kw = w_shape
    terms = channels * kh * kw
    multiplications = 0
    additions = 0
    for _o in range(filters):
        for _i in range(out_height):
            for _j in range(out_width):
                multiplications += terms
                additions += terms - 1
    return multiplications, additions
