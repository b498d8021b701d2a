"""The kinds of case that the array exercises share.

Each kind departs from its baseline in one way, and "mixed" departs in several. The fixed shapes
cover all that the random ones can reach, which is why a score does not depend on the seed. Those
of "mixed" are drawn freely, to catch what no list foresaw.
"""

from typing import Any

import numpy as np

from convgrader.authoring import Rng, Shape, Shapes

from .shapes import between, covered, depths, fixed, one_of, unequal


def common(kernel: int, small: int) -> dict[str, Shapes]:
    """The kinds that leave the kernel alone. `small` is the side of the smallest image."""
    sides = [small, small + 1, small + 2, small]

    def square(rng: Rng) -> Shape:
        return {"image": between(rng, small, small + 2), "kernel": kernel}

    def side(rng: Rng, **more: Any) -> Shape:
        return {**square(rng), **depths(rng), **more}

    def squares(*extras: Shape) -> list[Shape]:
        return fixed(*[{"image": n, "kernel": kernel, **e} for n, e in zip(sides, extras)])

    def stored(**how: Any) -> Shapes:
        listed = squares({"channels": 3, **how}, {"channels": 2, **how})
        return covered(listed, lambda rng: side(rng, **how), count=1)

    wide, tall = (small, small + 1), (small + 1, small)
    images = [wide, tall, (small, small + 3), (small + 3, small)]
    whole, tiny = {"dtype": "int64"}, {"dtype": "uint8"}
    return {
        "baseline": covered(squares({}, {}, {}, {}), side),
        "non-square": covered(
            squares(*[{"image": image} for image in images]),
            lambda rng: side(rng, image=unequal(rng, small, small + 2)),
        ),
        "single": covered(
            squares(
                {"batch": 1, "channels": 1, "filters": 1},
                {"channels": 1},
                {"filters": 1},
                {"batch": 1},
            ),
            lambda rng: {**square(rng), one_of(rng, "batch", "channels", "filters"): 1},
            count=1,
        ),
        "integer-image": covered(
            squares(whole, tiny, whole, tiny),
            lambda rng: side(rng, **one_of(rng, whole, tiny)),
            count=1,
        ),
        "view": stored(view=True),
        "huge": stored(scale=1e12),
    }


def _anything(rng: Rng) -> Shape:
    storage = one_of(rng, {}, {"dtype": "int64"}, {"dtype": "uint8"}, {"view": True})
    return {"image": unequal(rng, 4, 6), "kernel": unequal(rng, 1, 4), **depths(rng), **storage}


# A mistake that fails any other kind must fail "mixed" on these shapes, not on a lucky draw.
_MIXED: list[Shape] = [
    {"image": (3, 4), "kernel": (2, 3), "dtype": "int64"},
    {"image": (4, 3), "kernel": (3, 2), "view": True, "channels": 4},
    {"image": (4, 6), "kernel": (4, 1), "dtype": "uint8", "filters": 4},
    {"image": (6, 4), "kernel": (1, 4)},
    {"image": (5, 6), "kernel": (2, 4)},
    {"image": (6, 5), "kernel": (4, 3), "dtype": "uint8", "view": True},
]

_KERNEL_SHAPES = covered(
    fixed(
        {"image": 4, "kernel": (1, 3)},
        {"image": 4, "kernel": (3, 1)},
        {"image": 5, "kernel": (3, 5)},
        {"image": 5, "kernel": (5, 3)},
    ),
    lambda rng: {"image": between(rng, 4, 5), "kernel": one_of(rng, (1, 3), (3, 1))},
    count=1,
)

UNPADDED = {
    **common(kernel=3, small=4),
    "even-kernel": covered(
        fixed({"image": 3, "kernel": 2}, {"image": 5, "kernel": 2}, {"image": 5, "kernel": 4}),
        lambda rng: {"image": between(rng, 5, 6), "kernel": one_of(rng, 2, 4)},
        count=1,
    ),
    "non-square-kernel": _KERNEL_SHAPES,
    "kernel-extremes": Shapes(
        fixed(
            {"image": 3, "kernel": 3},
            {"image": 3, "kernel": 1},
            {"image": 6, "kernel": 5},
            {"image": 5, "kernel": 5},
            {"image": 1, "kernel": 1},
        )
    ),
    "mixed": Shapes(fixed(*_MIXED), _anything),
}

POINTWISE = {
    **common(kernel=1, small=2),
    "mixed": Shapes(
        fixed(
            {"image": (1, 3), "dtype": "int64"},
            {"image": (3, 1), "view": True},
            {"image": (2, 4), "dtype": "uint8", "channels": 1},
            {"image": (4, 3), "filters": 1, "channels": 4},
            {"image": 1, "filters": 4},
            {"image": (3, 4), "dtype": "uint8", "view": True},
        ),
        lambda rng: {**_anything(rng), "image": unequal(rng, 2, 4)},
    ),
}

_WITH_A_REMAINDER = [{"image": 4, "stride": 2}, {"image": 5, "stride": 3}]

PADDED = {
    **common(kernel=3, small=2),
    "no-padding": covered(
        fixed(
            {"image": 4, "padding": 0},
            {"image": 3, "padding": 0},
            {"image": 5, "padding": 0, "defaults": True},
            {"image": 4, "padding": 0, "batch": 2, "filters": 3},
        ),
        lambda rng: {"image": between(rng, 4, 5), "padding": 0, **depths(rng)},
        count=1,
    ),
    "wide-padding": covered(
        [{"image": 2, "padding": 2}, {"image": 3, "padding": 2}, {"image": 2, "padding": 3}],
        lambda rng: {"image": between(rng, 2, 3), "padding": 2, **depths(rng)},
        count=1,
    ),
    "stride": covered(
        fixed({"image": 3, "stride": 2}, {"image": 4, "stride": 3}, {"image": 5, "stride": 2}),
        lambda rng: {"image": (n := between(rng, 3, 5)), "stride": n - 1, **depths(rng)},
        count=1,
    ),
    "stride-remainder": covered(
        fixed(
            {"image": 6, "stride": 3},
            {"image": 4, "stride": 2},
            {"image": 5, "stride": 3},
            {"image": 4, "stride": 2},
        ),
        lambda rng: {**one_of(rng, *_WITH_A_REMAINDER), **depths(rng)},
        count=1,
    ),
    "kernel-sizes": covered(
        fixed(
            {"image": 2, "kernel": 2},
            {"image": 2, "kernel": 1},
            {"image": 4, "kernel": 5},
            {"image": 2, "kernel": 4},
        ),
        lambda rng: {"image": between(rng, 3, 4), "kernel": one_of(rng, 1, 2, 4)},
        count=1,
    ),
    "non-square-kernel": Shapes(
        [{**shape, "image": side} for shape, side in zip(_KERNEL_SHAPES.fixed, [2, 2, 4, 4])]
    ),
    "per-axis": covered(
        fixed(
            {"image": 3, "stride": (1, 2)},
            {"image": 3, "padding": (2, 1)},
            {"image": 5, "stride": (2, 1)},
            {"image": 3, "padding": (1, 2)},
            {"image": 5, "stride": (1, 2)},
        ),
        lambda rng: {"image": one_of(rng, 3, 5), "stride": one_of(rng, (1, 2), (2, 1))},
        count=1,
    ),
    "mixed": Shapes(
        fixed(
            {**_MIXED[0], "stride": 2},
            {**_MIXED[1], "padding": 0},
            {**_MIXED[2], "stride": 3, "padding": 2, "image": (4, 3)},
            {**_MIXED[3], "stride": 2, "padding": 0},
            {**_MIXED[4], "stride": 3, "padding": 0},
            {**_MIXED[5], "stride": 2, "padding": 2, "image": (4, 3), "channels": 2},
            {"image": (4, 7), "kernel": (3, 1), "stride": 3, "batch": 1, "channels": 1},
            {"image": (3, 2), "kernel": (2, 4), "padding": 2, "filters": 1},
            # With an output as large as the input, one mistake does not hide another.
            {"image": 2, "kernel": 1, "padding": 0},
            {"image": 2, "kernel": 5, "padding": 2},
            {"image": 1, "kernel": 1, "padding": 2, "filters": 1},
            {"image": (2, 3), "kernel": 2, "padding": 0},
        ),
        lambda r: {**_anything(r), "stride": between(r, 2, 3), "padding": between(r, 0, 2)},
    ),
}

EXAMPLE_IMAGE = np.array([[1.0, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]])
EXAMPLE_KERNEL = np.array([[1.0, 0], [0, -1]])
