"""A model-written sample: plain loops."""

import numpy as np


def count_windows(size, kernel, stride, padding, dilation):
    span = dilation * (kernel - 1) + 1
    return (size + 2 * padding - span) // stride + 1


def im2col(x, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    batch, channels, height, width = x.shape
    kh, kw = kernel
    out_height = count_windows(height, kh, stride[0], padding[0], dilation[0])
    out_width = count_windows(width, kw, stride[1], padding[1], dilation[1])
    cols = np.zeros((batch, channels * kh * kw, out_height * out_width))
    for n in range(batch):
        for c in range(channels):
            for u in range(kh):
                for v in range(kw):
                    for i in range(out_height):
                        for j in range(out_width):
                            row = i * stride[0] + u * dilation[0] - padding[0]
                            column = j * stride[1] + v * dilation[1] - padding[1]
                            if 0 <= row < height and 0 <= column < width:
                                tap = (c * kh + u) * kw + v
                                cols[n, tap, i * out_width + j] = x[n, c, row, column]
    return cols


def col2im(cols, x_shape, kernel, stride=(1, 1), padding=(0, 0), dilation=(1, 1)):
    batch, channels, height, width = x_shape
    kh, kw = kernel
    out_height = count_windows(height, kh, stride[0], padding[0], dilation[0])
    out_width = count_windows(width, kw, stride[1], padding[1], dilation[1])
    x = np.zeros(x_shape)
    for n in range(batch):
        for c in range(channels):
            for u in range(kh):
                for v in range(kw):
                    for i in range(out_height):
                        for j in range(out_width):
                            row = i * stride[0] + u * dilation[0] - padding[0]
                            column = j * stride[1] + v * dilation[1] - padding[1]
                            if 0 <= row < height and 0 <= column < width:
                                tap = (c * kh + u) * kw + v
                                x[n, c, row, column] += cols[n, tap, i * out_width + j]
    return x


def conv2d(x, w, b, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    batch, _, height, width = x.shape
    filters, depth, kh, kw = w.shape
    out_height = count_windows(height, kh, stride[0], padding[0], dilation[0])
    out_width = count_windows(width, kw, stride[1], padding[1], dilation[1])
    cols = im2col(x, (kh, kw), stride, padding, dilation)
    y = np.zeros((batch, filters, out_height, out_width))
    for n in range(batch):
        for o in range(filters):
            first = o // (filters // groups) * depth
            for i in range(out_height):
                for j in range(out_width):
                    total = b[o]
                    for c in range(depth):
                        for u in range(kh):
                            for v in range(kw):
                                tap = ((first + c) * kh + u) * kw + v
                                total += w[o, c, u, v] * cols[n, tap, i * out_width + j]
                    y[n, o, i, j] = total
    return y


def find_winner(image, top, left, kernel):
    best = (top, left)
    for row in range(top, top + kernel[0]):
        for column in range(left, left + kernel[1]):
            if image[row, column] > image[best]:
                best = (row, column)
    return best


def maxpool_forward(x, kernel, stride):
    batch, channels, height, width = x.shape
    out_height = count_windows(height, kernel[0], stride[0], 0, 1)
    out_width = count_windows(width, kernel[1], stride[1], 0, 1)
    y = np.zeros((batch, channels, out_height, out_width))
    for n in range(batch):
        for c in range(channels):
            for i in range(out_height):
                for j in range(out_width):
                    row, column = find_winner(x[n, c], i * stride[0], j * stride[1], kernel)
                    y[n, c, i, j] = x[n, c, row, column]
    return y


def maxpool_backward(dy, x, kernel, stride):
    dx = np.zeros(x.shape)
    for n in range(dy.shape[0]):
        for c in range(dy.shape[1]):
            for i in range(dy.shape[2]):
                for j in range(dy.shape[3]):
                    row, column = find_winner(x[n, c], i * stride[0], j * stride[1], kernel)
                    dx[n, c, row, column] += dy[n, c, i, j]
    return dx
