"""The cases behind each criterion in assignment.yaml."""

import numpy as np

from convgrader.authoring import Examples, Exercise, Shapes


def make(values, length, width):
    return values.reals([length]), width


def any_shape(rng):
    return {"length": int(rng.integers(5, 10)), "width": int(rng.integers(2, 5))}


EXERCISES = {
    "moving_sum": Exercise(
        make=make,
        sums="x",
        criteria={
            "worked-example": Examples([(np.array([1.0, 2, 3, 4]), 2)]),
            "baseline": Shapes(
                [{"length": 4, "width": 2}, {"length": 6, "width": 3}, {"length": 9, "width": 4}],
                any_shape,
            ),
            "extremes": Shapes([{"length": 3, "width": 1}, {"length": 4, "width": 4}]),
        },
    ),
}
