"""Reference solutions. This file stands alone, like a submission."""

import numpy as np


def moving_sum(x, width):
    return np.array([x[start : start + width].sum() for start in range(len(x) - width + 1)])
