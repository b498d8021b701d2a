"""The kinds of case that the array exercises share.

Each kind departs from its baseline in one way, and "mixed" departs in several. Students' loops
over these cases are the largest cost of grading, so each kind has as few and as small shapes as
decide its verdicts. `convgrader audit --cases` shows which do.

All values are random. Only "mixed" also draws a shape, to catch what no list foresaw.
"""

import numpy as np

from convgrader.authoring import Rng, Shape, Shapes

from .shapes import between, fixed, one_of, unequal


def common(kernel: int, small: int) -> dict[str, Shapes]:
    """Return the kinds that leave the kernel alone. `small` is the side of the smallest image."""

    def kind(*shapes: Shape) -> Shapes:
        return Shapes(fixed(*({"image": small, "kernel": kernel, **each} for each in shapes)))

    return {
        # Where the depths are equal, code that mixes them up gives values, and those tell more.
        "baseline": kind(
            {"channels": 2}, {"image": small + 1}, {"image": small + 2, "channels": 3}
        ),
        "non-square": kind({"image": (small, small + 1)}, {"image": (small + 1, small)}),
        # With two of the three at 1, an exercise that lacks one of them still has a single one.
        "single": kind(
            {"batch": 2, "channels": 1, "filters": 1},
            {"batch": 1, "channels": 1, "filters": 2},
            {"batch": 1, "channels": 2, "filters": 1, "image": small + 1},
        ),
        "integer-image": kind(
            {"dtype": "int64", "channels": 2}, {"dtype": "uint8", "image": small + 1}
        ),
        # Feedback says that code fails only on such cases once it has seen two of them fail.
        "view": kind({"view": True}, {"view": True}),
        "huge": kind({"scale": 1e12}, {"scale": 1e12}),
    }


def _anything(rng: Rng) -> Shape:
    storage = one_of(rng, {}, {"dtype": "int64"}, {"dtype": "uint8"}, {"view": True})
    depths = one_of(rng, {}, {"channels": 3}, {"filters": 3}, {"batch": 3})
    return {"image": unequal(rng, 4, 5), "kernel": unequal(rng, 1, 4), **depths, **storage}


# A mistake that fails any other kind must fail "mixed" on these shapes, not on a lucky draw.
_MIXED: list[Shape] = [
    {"image": (3, 4), "kernel": (2, 3), "dtype": "int64"},
    {"image": (4, 3), "kernel": (3, 2), "view": True, "channels": 4},
    {"image": (4, 6), "kernel": (4, 1), "dtype": "uint8", "batch": 3},
    {"image": (6, 4), "kernel": (1, 4), "filters": 4},
]

UNPADDED = {
    **common(kernel=3, small=4),
    "even-kernel": Shapes(fixed({"image": 3, "kernel": 2}, {"image": 5, "kernel": 4})),
    "non-square-kernel": Shapes(
        fixed({"image": 5, "kernel": (3, 5)}, {"image": 4, "kernel": (3, 1)})
    ),
    "kernel-extremes": Shapes(
        fixed(
            {"image": 3, "kernel": 3},
            {"image": 3, "kernel": 1},
            {"image": 6, "kernel": 5},
            {"image": 1, "kernel": 1},
        )
    ),
    "mixed": Shapes(_MIXED, _anything, count=1),
}

POINTWISE = {
    **common(kernel=1, small=2),
    "mixed": Shapes(
        [
            {"image": (1, 3), "dtype": "int64"},
            {"image": (3, 1), "view": True, "channels": 3},
            {"image": (2, 4), "dtype": "uint8", "channels": 1, "filters": 4},
            {"image": (4, 3), "filters": 1, "channels": 4},
        ],
        lambda rng: {**_anything(rng), "image": unequal(rng, 2, 4)},
        count=1,
    ),
}

PADDED = {
    **common(kernel=3, small=2),
    "baseline": Shapes(
        [
            {"image": 2},
            {"image": 3, "channels": 3},
            {"image": 2, "filters": 3},
            {"image": 4, "batch": 3},
        ]
    ),
    "no-padding": Shapes(
        fixed(
            {"image": 4, "padding": 0},
            {"image": 3, "padding": 0},
            {"image": 5, "padding": 0, "defaults": True},
        )
    ),
    "wide-padding": Shapes([{"image": 2, "padding": 2}, {"image": 2, "padding": 3}]),
    "stride": Shapes(fixed({"image": 3, "stride": 2}, {"image": 4, "stride": 3})),
    "stride-remainder": Shapes(
        fixed({"image": 4, "stride": 2}, {"image": 5, "stride": 3}, {"image": 3, "stride": 3})
    ),
    "kernel-sizes": Shapes(
        fixed({"image": 2, "kernel": 2}, {"image": 2, "kernel": 1}, {"image": 3, "kernel": 5})
    ),
    "non-square-kernel": Shapes(
        fixed(
            {"image": 2, "kernel": (1, 3)},
            {"image": 2, "kernel": (3, 1)},
            {"image": 4, "kernel": (3, 5)},
        )
    ),
    "per-axis": Shapes(
        fixed(
            {"image": 3, "stride": (1, 2)},
            {"image": 3, "padding": (2, 1)},
            {"image": 3, "stride": (2, 1)},
            {"image": 3, "padding": (1, 2)},
        )
    ),
    "mixed": Shapes(
        [
            {**_MIXED[0], "stride": 2},
            {**_MIXED[1], "padding": 0},
            {**_MIXED[2], "stride": 3, "padding": 2, "image": (4, 3)},
            {**_MIXED[3], "stride": 3, "padding": 0},
            {"image": (4, 7), "kernel": (3, 1), "stride": 3, "batch": 1, "channels": 1},
            {"image": (3, 2), "kernel": (2, 4), "padding": 2, "filters": 1},
            {"image": 1, "kernel": 1, "stride": 2, "padding": 2, "filters": 1},
            # With an output as large as the input, one mistake does not hide another.
            {"image": 2, "kernel": 1, "padding": 0},
        ],
        lambda r: {**_anything(r), "stride": between(r, 2, 3), "padding": between(r, 0, 2)},
        count=1,
    ),
}

EXAMPLE_IMAGE = np.array([[1.0, 2, 0, 1], [0, 1, 3, 1], [2, 1, 0, 2], [1, 0, 1, 1]])
EXAMPLE_KERNEL = np.array([[1.0, 0], [0, -1]])
