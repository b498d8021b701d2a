"""A model-written sample: plain loops."""

import numpy as np


def output_size(n, k, total_padding=0, stride=1):
    if stride < 1:
        raise ValueError("the stride must be at least 1")
    if k > n + total_padding:
        raise ValueError("the kernel is longer than the padded axis")
    count = 0
    start = 0
    while start + k <= n + total_padding:
        count += 1
        start += stride
    return count


def same_padding(k):
    before = (k - 1) // 2
    after = k - 1 - before
    return before, after


def slide(x, k, out_height, out_width, stride, top, left):
    y = np.zeros((out_height, out_width))
    for i in range(out_height):
        for j in range(out_width):
            for u in range(k.shape[0]):
                for v in range(k.shape[1]):
                    row = i * stride[0] + u - top
                    column = j * stride[1] + v - left
                    if 0 <= row < x.shape[0] and 0 <= column < x.shape[1]:
                        y[i, j] += k[u, v] * x[row, column]
    return y


def corr2d_same(x, k):
    top = same_padding(k.shape[0])[0]
    left = same_padding(k.shape[1])[0]
    return slide(x, k, x.shape[0], x.shape[1], (1, 1), top, left)


def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    out_height = output_size(x.shape[0], k.shape[0], 2 * padding[0], stride[0])
    out_width = output_size(x.shape[1], k.shape[1], 2 * padding[1], stride[1])
    return slide(x, k, out_height, out_width, stride, padding[0], padding[1])


def output_shape(x_shape, w_shape, stride=1, padding=0):
    if x_shape[0] != w_shape[1]:
        raise ValueError("the numbers of input channels differ")
    out_height = output_size(x_shape[1], w_shape[2], 2 * padding, stride)
    out_width = output_size(x_shape[2], w_shape[3], 2 * padding, stride)
    return w_shape[0], out_height, out_width


def receptive_field(layers):
    span = 1
    spacing = 1
    for kernel, stride in layers:
        span += (kernel - 1) * spacing
        spacing *= stride
    return span
