# Channels and the 1x1 convolution
#
# The handout, with the formulas and the rules, is 03-channels.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 03-channels

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-03-channels"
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
#     practice("corr2d_multi_in")
#     practice("corr2d_multi_in_out")
#     practice("conv1x1")
#     practice("conv2d_forward")
#     practice("count_operations")
# <!-- handout d1659a08 -->


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 19 points of corr2d_multi_in:
#    6  Square float images, 3x3 kernel
#    2  Wide and tall images
#    1  A single channel
#    2  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 0e8f9836 -->
def corr2d_multi_in(x, k):
    """Apply one filter to an image with several channels.

    y[i, j] is the sum over c, u, v of k[c, u, v] * x[c, i + u, j + v].

    Args:
        x: (C, H, W) array of float64, int64 or uint8.
        k: (C, kh, kw) array of float64, with kh <= H and kw <= W.

    Returns:
        y: (H - kh + 1, W - kw + 1) real-valued array, even if x holds integers.
        It has no channel axis.
    """
    raise NotImplementedError


# What earns the 20 points of corr2d_multi_in_out:
#    2  The handout's 3x10x10 input with 4x3x3x3 weights
#    6  Square float images, 3x3 kernel
#    2  Wide and tall images
#    1  A single channel or filter
#    1  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to as large as the image
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout adc89831 -->
def corr2d_multi_in_out(x, w):
    """Apply several filters to an image with several channels, and stack the maps.

    y[o, i, j] is the sum over c, u, v of w[o, c, u, v] * x[c, i + u, j + v].

    Args:
        x: (C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in, kh, kw) array of float64, with kh <= H and kw <= W.

    Returns:
        y: (C_out, H - kh + 1, W - kw + 1) real-valued array, even if x holds integers.

    Example:
        x of shape (3, 10, 10) and w of shape (4, 3, 3, 3) give shape (4, 8, 8).
    """
    raise NotImplementedError


# What earns the 18 points of conv1x1:
#    7  Square float images
#    3  Wide and tall images
#    2  A single channel or filter
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    2  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 9266f281 -->
def conv1x1(x, w, b):
    """Apply the same fully connected layer to the channels of every pixel.

    y[o, i, j] is b[o] plus the sum over c of w[o, c, 0, 0] * x[c, i, j].

    Args:
        x: (C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in, 1, 1) array of float64.
        b: (C_out,) array of float64.

    Returns:
        y: (C_out, H, W) real-valued array, even if x holds integers.
    """
    raise NotImplementedError


# What earns the 31 points of conv2d_forward:
#    7  Square float images, 3x3 kernel, stride 1, padding 1
#    2  Wide and tall images
#    1  A single image, channel or filter
#    4  No padding, and the default arguments
#    2  Padding of 2 or more
#    3  Strides that divide evenly
#    2  Strides that leave a remainder
#    2  Other kernel sizes, from 1x1 up
#    2  Wide and tall kernels
#    2  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    2  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout 674db818 -->
def conv2d_forward(x, w, b, stride=1, padding=0):
    """Run a convolutional layer on a batch of images.

    With xp the padded input, y[n, o, i, j] is b[o] plus the sum over c, u, v of
    w[o, c, u, v] * xp[n, c, i * stride + u, j * stride + v].

    Args:
        x: (N, C_in, H, W) array of float64, int64 or uint8.
        w: (C_out, C_in, kh, kw) array of float64. The kernel fits the padded input.
        b: (C_out,) array of float64.
        stride: positive int, for both axes.
        padding: int >= 0, the zeros on EACH of the four sides of every channel.

    Returns:
        y: (N, C_out, H', W') real-valued array, even if x holds integers. H' and W'
        count the windows that lie wholly inside xp; a remainder is dropped.
    """
    raise NotImplementedError


# What earns the 12 points of count_operations:
#    2  The handout's worked example
#    6  Square kernels and outputs
#    4  Wide and tall kernels and outputs
# Each result earns its own share of these points: `multiplications` 50%, `additions` 50%.
# <!-- handout 4f99da80 -->
def count_operations(w_shape, out_height, out_width):
    """Count the arithmetic of a convolutional layer on one image, without the bias.

    Each output entry is a sum with one product for every weight of its filter.
    A sum of t products takes t multiplications and t - 1 additions.

    Args:
        w_shape: (C_out, C_in, kh, kw), the shape of the weights.
        out_height, out_width: positive ints, the size of each OUTPUT map.

    Returns:
        (multiplications, additions): two ints, not floats.

    Example:
        count_operations((4, 3, 3, 3), 8, 8) is (6912, 6656).
    """
    raise NotImplementedError


# Written question
#
# A 3×3 layer takes 256 channels to 256. A *bottleneck* replaces it with three layers: a 1×1
# layer down to 64 channels, a 3×3 layer from 64 to 64, and a 1×1 layer back up to 256. All
# maps keep their height and width. How many multiplications does each design need per pixel?
# Explain in a few sentences what the 1×1 layers do, and why a network cannot be made of 1×1
# layers alone.
#
# <!-- question 722e2642 -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(corr2d_multi_in)
    check(corr2d_multi_in_out)
    check(conv1x1)
    check(conv2d_forward)
    check(count_operations)
    check()
