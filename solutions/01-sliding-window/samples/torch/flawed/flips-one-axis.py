"""A model-written sample with plain loops, whose `convolve2d` flips only the kernel's rows."""

import torch


def corr1d(x, k):
    y = torch.zeros(len(x) - len(k) + 1)
    for i in range(len(y)):
        y[i] = (x[i : i + len(k)] * k).sum()
    return y


def corr2d(x, k):
    h, w = k.shape
    y = torch.zeros(x.shape[0] - h + 1, x.shape[1] - w + 1)
    for i in range(y.shape[0]):
        for j in range(y.shape[1]):
            y[i, j] = (x[i : i + h, j : j + w] * k).sum()
    return y


def convolve2d(x, k):
    turned = torch.flip(k, [0])
    return corr2d(x, turned)


def edge_kernel(direction):
    difference = torch.tensor([[1.0, -1.0]])
    return difference if direction == "vertical" else difference.t()


def dense_weights(height, width, channels, units):
    return height * width * channels * units


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    return kernel_height * kernel_width * in_channels * out_channels
