# Padding, stride and the shape of the output
#
# The handout, with the formulas and the rules, is 02-output-shape.ipynb.
# Fill in the functions below. To check them, run `pytest` in this folder, or run this file.
# convgrader: course convolution, assignment 02-output-shape

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-02-output-shape"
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
#     practice("output_size")
#     practice("same_padding")
#     practice("corr2d_same")
#     practice("corr2d_strided")
#     practice("output_shape")
#     practice("receptive_field")
# <!-- handout f1d64ad3 -->


# Helper functions of your own may go anywhere in this file.
# <!-- handout 05b2a425 -->


# What earns the 18 points of output_size:
#    5  No padding, stride 1
#    3  Padding, counted for both sides together
#    2  Strides that divide evenly
#    3  Strides that leave a remainder
#    3  ValueError exactly when the call is invalid
#    2  Several of these at once
# <!-- handout 919a447b -->
def output_size(n, k, total_padding=0, stride=1):
    """Count the places that a window takes along one padded axis.

    The window starts at the first cell of the padded axis and moves `stride`
    cells at a time. Only places where it lies wholly inside are counted.

    Args:
        n: positive int, the length of the input.
        k: positive int, the length of the kernel.
        total_padding: int >= 0, the zeros on BOTH sides together. It may be odd.
        stride: int.

    Returns:
        int: the length of the output. A float such as 8.0 is not accepted.

    Raises:
        ValueError: if the kernel is longer than the padded axis, or stride < 1.

    Examples:
        output_size(10, 3) is 8, and output_size(6, 3, 2, 2) is 3.
    """
    raise NotImplementedError


# What earns the 8 points of same_padding:
#    5  Odd kernels
#    3  Even kernels
# <!-- handout 3cd68438 -->
def same_padding(k):
    """Split the padding that keeps an axis's length at stride 1.

    Args:
        k: positive int, the length of the kernel.

    Returns:
        (before, after): two ints that add up to k - 1. They are equal for odd k.
        For even k the extra zero goes after.

    Examples:
        same_padding(3) is (1, 1), and same_padding(4) is (1, 2).
    """
    raise NotImplementedError


# What earns the 18 points of corr2d_same:
#    6  Square float images, 3x3 kernel
#    2  Wide and tall images
#    3  Kernels of even size
#    2  Wide and tall kernels
#    1  Kernels from 1x1 to larger than the image
#    1  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    1  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout ea5f128a -->
def corr2d_same(x, k):
    """Slide k over x, unflipped, with the zero padding that keeps x's shape.

    x gets kh - 1 rows and kw - 1 columns of zeros, split evenly between the two
    sides. An extra row goes below, and an extra column to the right. With xp the
    padded image, y[i, j] is the sum over u, v of k[u, v] * xp[i + u, j + v].

    Args:
        x: (H, W) array of float64, int64 or uint8.
        k: (kh, kw) array of float64. Each side may be odd or even, and may be
            longer than the image's.

    Returns:
        y: (H, W) real-valued array, even if x holds integers.
    """
    raise NotImplementedError


# What earns the 26 points of corr2d_strided:
#    5  Square float images, 3x3 kernel, stride 1, padding 1
#    2  Wide and tall images
#    3  No padding, and the default arguments
#    2  Padding of 2 or more
#    2  Strides that divide evenly
#    2  Strides that leave a remainder
#    2  Different settings for rows and columns
#    2  Other kernel sizes, from 1x1 up
#    1  Wide and tall kernels
#    1  Integer images (int64 and uint8)
#    1  Images that are non-contiguous views
#    2  Several of these at once
#    1  Arguments are left unchanged
# <!-- handout e0b732c5 -->
def corr2d_strided(x, k, stride=(1, 1), padding=(0, 0)):
    """Slide k over x, unflipped, with a stride and zero padding for each axis.

    With xp the padded image, y[i, j] is the sum over u, v of
    k[u, v] * xp[i * sh + u, j * sw + v].

    Args:
        x: (H, W) array of float64, int64 or uint8.
        k: (kh, kw) array of float64, no larger than the padded image.
        stride: (sh, sw), positive ints, for rows and columns.
        padding: (ph, pw), ints >= 0: ph rows of zeros above AND below,
            pw columns of zeros on the left AND the right.

    Returns:
        y: (H', W') real-valued array, even if x holds integers. It has one entry
        for each window that lies wholly inside xp; a remainder is dropped.
    """
    raise NotImplementedError


# What earns the 18 points of output_shape:
#    2  The handout's worked example
#    5  Square shapes, stride 1, padding 1
#    2  Other paddings, 0 included
#    3  Strides, with and without a remainder
#    2  Wide and tall images and kernels
#    3  ValueError exactly when the call is invalid
#    1  Several of these at once
# <!-- handout b4e7a2f2 -->
def output_shape(x_shape, w_shape, stride=1, padding=0):
    """Predict the shape of a convolutional layer's output.

    Args:
        x_shape: (C_in, H, W), the shape of the input.
        w_shape: (C_out, C_in, kh, kw), the shape of the weights.
        stride: positive int, for both axes.
        padding: int >= 0, the zeros on EACH of the four sides.

    Returns:
        (C_out, H', W'): three ints, not floats. H' and W' count the windows that
        lie wholly inside the padded input; a remainder is dropped.

    Raises:
        ValueError: if the two shapes disagree on C_in, or the kernel is higher
            or wider than the padded input.

    Example:
        output_shape((3, 10, 10), (4, 3, 3, 3)) is (4, 8, 8).
    """
    raise NotImplementedError


# What earns the 12 points of receptive_field:
#    1  The handout's worked example
#    1  A single layer
#    4  Several layers of stride 1
#    5  Several layers with strides
#    1  Arguments are left unchanged
# <!-- handout 0f73759d -->
def receptive_field(layers):
    """Measure how many input pixels one output of a stack of layers spans.

    The span runs along one axis, from the first pixel that the output depends on
    to the last, both included. Pixels skipped in between count too. Borders and
    padding play no part.

    Args:
        layers: non-empty list of (kernel, stride) pairs of positive ints,
            with the layer that reads the input first.

    Returns:
        int: the span in input pixels. A float is not accepted.

    Examples:
        [(3, 1), (3, 1)] gives 5, and [(3, 2), (3, 1)] gives 7.
    """
    raise NotImplementedError


# Written question
#
# Two networks each have three layers of 3×3 kernels, with one zero of padding per side.
# Network A has stride 2 in its first layer, network B in its last, and all other strides are
# 1. For a 32×32 input, how large is each network's output, and how many input pixels along an
# axis does an output near the middle see? Which network does less arithmetic, and what does
# it give up in return? Show your reasoning in a few sentences.
#
# <!-- question d75ebc1a -->
WRITTEN_ANSWER = r"""
YOUR ANSWER HERE
"""


if __name__ == "__main__":
    assert _SELFCHECK, "This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again."
    sys.modules.pop("selfcheck", None)  # forget any earlier one
    importlib.invalidate_caches()
    from selfcheck import check, practice

    check(output_size)
    check(same_padding)
    check(corr2d_same)
    check(corr2d_strided)
    check(output_shape)
    check(receptive_field)
    check()
