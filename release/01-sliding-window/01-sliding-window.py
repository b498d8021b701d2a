# The sliding window
#
# The handout, with the formulas and the rules, is 01-sliding-window.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 01-sliding-window

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-01-sliding-window"
    paths = [os.path.abspath(each) for each in os.scandir(folder) if each.is_file()]
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with contextlib.suppress(Exception), zipfile.ZipFile(path) as archive:
            if label in archive.namelist() and archive.testzip() is None:
                return path
    return ""


_SELFCHECK = _find_selfcheck(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, _SELFCHECK)


# Before you code an exercise, try it by hand. That carries no points. Add one of these lines
# at the very end of this file, indented like `check()`, and run the file:
#
#     practice("corr1d")
#     practice("corr2d")
#     practice("convolve2d")
#     practice("dense_weights")
#     practice("conv_weights")
# <!-- handout a73e4e8d -->


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 15 points of corr1d:
#    2  The handout's worked example
#    5  Float signals, kernels of odd length
#    2  Kernels of even length
#    2  Kernels from length 1 to as long as the signal
#    2  Integer signals (int64 and uint8)
#    1  Non-contiguous views, of any type
#    1  Arguments are left unchanged
# <!-- handout 26779c11 -->
def corr1d(x, k):
    """Slide the kernel k along the signal x, without flipping it.

    y[i] is the sum over u of k[u] * x[i + u].

    Args:
        x: (n,) array of float64, int64 or uint8.
        k: (m,) array of float64, with 1 <= m <= n.

    Returns:
        y: (n - m + 1,) real-valued array, even if x holds integers.

    Example:
        x = [10, 10, 10, 0, 0, 0] and k = [1, -1] give [0, 0, 10, 0, 0].
    """
    raise NotImplementedError


# What earns the 25 points of corr2d:
#    3  The handout's 4x4 and edge examples
#    7  Square float images, 3x3 kernel
#    2  Wide and tall images
#    2  Kernels of even size
#    2  Wide and tall kernels
#    2  Kernels from 1x1 to as large as the image
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    2  Several of these at once
#    2  Arguments are left unchanged
# <!-- handout ae564471 -->
def corr2d(x, k):
    """Slide the kernel k over the image x, without flipping it.

    y[i, j] is the sum over u, v of k[u, v] * x[i + u, j + v].

    Args:
        x: (H, W) array of float64, int64 or uint8.
        k: (kh, kw) array of float64, with 1 <= kh <= H and 1 <= kw <= W.

    Returns:
        y: (H - kh + 1, W - kw + 1) real-valued array, even if x holds integers.

    Example:
        x = [[1, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]] and
        k = [[1, 0], [0, -1]] give [[0, -1, -1], [-1, 1, 1], [2, 0, -1]].
    """
    raise NotImplementedError


# What earns the 20 points of convolve2d:
#    2  The handout's 4x4 example
#    6  Square float images, 3x3 kernel
#    2  Wide and tall images
#    2  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 23ebbe2f -->
def convolve2d(x, k):
    """Convolve as signal processing does: slide k over x, flipped on both axes.

    y[i, j] is the sum over u, v of k[kh - 1 - u, kw - 1 - v] * x[i + u, j + v].

    Args:
        x: (H, W) array of float64, int64 or uint8.
        k: (kh, kw) array of float64, with 1 <= kh <= H and 1 <= kw <= W.

    Returns:
        y: (H - kh + 1, W - kw + 1) real-valued array, even if x holds integers.

    Example:
        x = [[1, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]] and
        k = [[1, 0], [0, -1]] give [[0, 1, 1], [1, -1, -1], [-2, 0, 1]].
    """
    raise NotImplementedError


# What earns the 16 points of edge_kernel:
#    8  Responds to vertical edges, and to nothing else
#    8  Responds to horizontal edges, and to nothing else
# <!-- handout 429ab17c -->
def edge_kernel(direction):
    """Return a kernel that detects edges of one direction.

    Slid over an image without flipping, the kernel must give:
      - zero on flat areas of any brightness;
      - zero on edges of the other direction;
      - a response that is positive somewhere and negative nowhere on a
        bright-to-dark edge of its own direction.
    Any such kernel is right. Each direction is graded by itself, all or nothing.

    Args:
        direction: "vertical" (bright on the left, dark on the right) or
            "horizontal" (bright above, dark below).

    Returns:
        (kh, kw) array, always 2-D, with 1 <= kh <= 5 and 1 <= kw <= 5.
    """
    raise NotImplementedError


# What earns the 12 points of dense_weights:
#    2  The handout's worked example
#    6  Square images
#    4  Wide and tall images
# <!-- handout 575e255f -->
def dense_weights(height, width, channels, units):
    """Count the weights of a fully connected layer on an image, without biases.

    Every unit has its own weight for every channel of every pixel.

    Args:
        height, width, channels: positive ints, the size of the image.
        units: positive int, the number of outputs.

    Returns:
        int: the number of weights. A float is not accepted.

    Example:
        dense_weights(224, 224, 3, 1000) is 150528000.
    """
    raise NotImplementedError


# What earns the 12 points of conv_weights:
#    7  Square kernels
#    5  Wide and tall kernels
# <!-- handout fb14ade8 -->
def conv_weights(kernel_height, kernel_width, in_channels, out_channels):
    """Count the weights of a convolutional layer, without biases.

    The layer has one kernel for every pair of an input and an output channel.

    Args:
        kernel_height, kernel_width: positive ints, the size of each kernel.
        in_channels, out_channels: positive ints.

    Returns:
        int: the number of weights. A float is not accepted.

    Example:
        conv_weights(3, 3, 3, 64) is 1728.
    """
    raise NotImplementedError


# Written question
#
# Someone shuffles the pixels of every image in a data set, using the same shuffle for all of
# them. A dense network and a convolutional network are then trained from scratch on the
# shuffled images. For each network, do you expect it to do better, worse or the same as on
# the original images? Explain in four to six sentences, using *locality* and *translation
# invariance*.
#
# <!-- question 17984dbf -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(corr1d)
    check(corr2d)
    check(convolve2d)
    check(edge_kernel)
    check(dense_weights)
    check(conv_weights)
    check()
