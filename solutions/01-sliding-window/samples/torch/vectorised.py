"""A model-written sample: unfolded windows and matrix products."""

import math

import torch


def corr1d(x, k):
    return x.double().unfold(0, len(k), 1) @ k


def corr2d(x, k):
    windows = x.double().unfold(0, k.size(0), 1).unfold(1, k.size(1), 1)
    return torch.tensordot(windows, k, dims=2)


def convolve2d(x, k):
    return corr2d(x, k.flip(0, 1))


def edge_kernel(direction):
    sobel = torch.tensor([1.0, 2.0, 1.0]).outer(torch.tensor([1.0, 0.0, -1.0]))
    return sobel if direction == "vertical" else sobel.T


def dense_weights(height, width, channels, units):
    return math.prod((height, width, channels, units))


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    return torch.Size([out_channels, in_channels, kernel_height, kernel_width]).numel()
