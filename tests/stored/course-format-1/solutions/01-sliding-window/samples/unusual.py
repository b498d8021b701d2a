"""A model-written sample: a Toeplitz matrix, FFTs, float32, lists and NumPy integers."""

import numpy as np


def corr1d(x, k):
    places = len(x) - len(k) + 1
    toeplitz = sum(weight * np.eye(places, len(x), u) for u, weight in enumerate(k))
    return (toeplitz.astype(np.float32) @ x.astype(np.float32)).tolist()


def corr2d(x, k):
    spectrum = np.fft.rfft2(x.astype(np.float32))
    spectrum *= np.fft.rfft2(k.astype(np.float32), x.shape).conj()
    circular = np.fft.irfft2(spectrum, x.shape)
    return circular[: x.shape[0] - k.shape[0] + 1, : x.shape[1] - k.shape[1] + 1]


def convolve2d(x, k):
    circular = np.fft.ifft2(np.fft.fft2(x) * np.fft.fft2(k, x.shape)).real
    return circular[k.shape[0] - 1 :, k.shape[1] - 1 :].tolist()


def edge_kernel(direction):
    if direction == "vertical":
        return [[0, 0, 0, 0], [3, -1, 0, -2]]
    # These entries sum to zero only up to rounding.
    return np.outer([0.1, 0.2, 0, 0, -0.3], [1, 4, 6, 4, 1]).astype(np.float32) / 16


def dense_weights(height, width, channels, units):
    return np.prod([height, width, channels, units], dtype=np.int64)


def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    shape = (out_channels, in_channels, kernel_height, kernel_width)
    return np.uint64(np.broadcast_to(0, shape).size)
