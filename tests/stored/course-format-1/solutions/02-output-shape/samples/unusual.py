"""A model-written sample: FFTs, float32 Toeplitz matrices, recursion, lists, NumPy integers."""

import numpy as np


class DoesNotFitError(ValueError):
    pass


def output_size(n, k, total_padding=0, stride=1):
    starts = range(0, n + total_padding - k + 1, stride) if stride > 0 else ()
    if not starts:
        raise DoesNotFitError
    return np.int32(len(starts))


def same_padding(k):
    return [np.int64(len(half)) for half in np.array_split(np.arange(k - 1), 2)[::-1]]


def corr2d_same(x, k):
    size = (x.shape[0] + k.shape[0] - 1, x.shape[1] + k.shape[1] - 1)
    full = np.fft.irfft2(np.fft.rfft2(x, size) * np.fft.rfft2(np.flip(k), size), size)
    return full[k.shape[0] // 2 :, k.shape[1] // 2 :][: x.shape[0], : x.shape[1]].tolist()


def shifts(n, k, stride, padding):
    """One 0/1 matrix for each tap: it picks the pixel that the tap reads in each window."""
    matrices = [np.eye(n + 2 * padding - k + 1, n, u - padding) for u in range(k)]
    return np.array(matrices, dtype=np.float32)[:, ::stride]


def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    down, across = map(shifts, x.shape, k.shape, stride, padding)
    image = x.astype(np.float32)
    return sum(np.float32(k[u, v]) * down[u] @ image @ across[v].T for u, v in np.ndindex(k.shape))


def output_shape(x_shape, w_shape, stride=1, padding=0):
    (channels, *sides), (filters, depth, *taps) = x_shape, w_shape
    if channels != depth:
        raise DoesNotFitError
    sizes = [output_size(sides[axis], taps[axis], 2 * padding, stride) for axis in (0, 1)]
    return [np.int64(filters), *sizes]


def receptive_field(layers):
    if not layers:
        return np.int64(1)
    (kernel, stride), *rest = layers
    return (receptive_field(rest) - 1) * stride + kernel
