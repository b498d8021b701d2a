"""A picture of a cottage, painted by code so that the handouts need no image files."""

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float64]
Colour = tuple[int, int, int]


def colour_photo(height: int = 96, width: int = 128) -> NDArray[np.uint8]:
    """Return the scene as (3, height, width): red, green and blue, from 0 to 255."""
    rows, columns = np.indices((height, width))
    # Several samples within each pixel soften the outlines, as a lens would.
    exposures = [
        _paint((columns + across) * 128 / width, (rows + down) * 96 / height)
        for across, down in ((0.125, 0.375), (0.375, 0.875), (0.625, 0.125), (0.875, 0.625))
    ]
    grain = np.random.default_rng(0).normal(0, 2, (height, width))
    return np.asarray(np.clip(np.mean(exposures, axis=0) + grain, 0, 255), dtype=np.uint8)


def grey_photo(height: int = 96, width: int = 128) -> NDArray[np.uint8]:
    """Return the scene as (height, width), from 0 for black to 255 for white."""
    return np.asarray(colour_photo(height, width).mean(axis=0), dtype=np.uint8)


class _Canvas:
    """Paints over sample points; x runs from 0 to 128 rightwards, y from 0 to 96 downwards."""

    def __init__(self, x: Field, y: Field) -> None:
        self.x, self.y = x, y
        self.pixels = np.zeros((3, *x.shape))

    def fill(self, where: NDArray[np.bool_], colour: Colour, light: Field | float = 1.0) -> None:
        self.pixels = np.where(where, np.reshape(colour, (3, 1, 1)) * light, self.pixels)

    def box(self, left: float, top: float, right: float, bottom: float) -> NDArray[np.bool_]:
        return (left <= self.x) & (self.x < right) & (top <= self.y) & (self.y < bottom)

    def oval(self, x: float, y: float, across: float, down: float) -> NDArray[np.bool_]:
        return np.asarray(np.hypot((self.x - x) / across, (self.y - y) / down) < 1)


def _paint(x: Field, y: Field) -> Field:
    canvas = _Canvas(x, y)
    _sky(canvas)
    _land(canvas)
    _tree(canvas, 15, 70, 12)
    _tree(canvas, 112, 67, 9)
    _cottage(canvas)
    _fence(canvas)
    return canvas.pixels


def _sky(canvas: _Canvas) -> None:
    canvas.pixels = np.stack([95 + 1.9 * canvas.y, 155 + 1.3 * canvas.y, 230 + 0.3 * canvas.y])
    canvas.fill(canvas.oval(110, 14, 7, 7), (255, 243, 185))
    for x, y, across, down in ((20, 15, 13, 3.5), (17, 12, 6, 4), (25, 12, 5, 3), (88, 9, 9, 2)):
        canvas.fill(canvas.oval(x, y, across, down), (250, 250, 255), 1.08 - canvas.y / 110)


def _land(canvas: _Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.fill(y > 49 + 5 * np.sin(x / 15) + 1.5 * np.sin(x / 5), (112, 142, 150), 1.5 - y / 105)
    tufts = 0.035 * np.sin(1.7 * x + 3 * np.sin(2.3 * y))
    canvas.fill(y > 61 + 2 * np.sin(x / 23 + 2), (98, 158, 66), 1.55 - y / 125 + tufts)
    canvas.fill(canvas.oval(56, 75, 35, 3.5), (58, 102, 46))
    canvas.fill((y > 74) & (abs(x - 64 + (y - 74) * 0.35) < (y - 62) * 0.36), (205, 186, 148))


def _tree(canvas: _Canvas, x: float, ground: float, size: float) -> None:
    canvas.fill(canvas.oval(x - 3, ground, size, 2), (62, 110, 48))
    canvas.fill(canvas.box(x - 1.7, ground - 2 * size, x + 1.7, ground), (84, 58, 38))
    leaves = 0.12 * np.sin(1.3 * canvas.x + 2 * np.sin(canvas.y)) * np.sin(1.1 * canvas.y)
    for across, up in ((0, 2.7), (-0.5, 1.9), (0.5, 2.0)):
        middle_x, middle_y = x + across * size, ground - up * size
        sunlit = (canvas.x - middle_x - canvas.y + middle_y) / (4 * size)
        crown = canvas.oval(middle_x, middle_y, 0.68 * size, 0.72 * size)
        canvas.fill(crown, (44, 112, 48), 1 + sunlit + leaves)


def _cottage(canvas: _Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.fill(canvas.box(38, 44, 90, 75), (236, 222, 192), 0.8 + (x - 38) / 240)
    canvas.fill(canvas.box(38, 44, 90, 47), (160, 146, 126))
    canvas.fill(canvas.box(75, 18, 81, 30), (118, 72, 60))
    roof = canvas.box(0, 25, 128, 45) & (abs(x - 64) < 19 + (y - 25) * 0.6)
    canvas.fill(roof, (178, 62, 46), 1.08 - (y % 4) / 18)
    canvas.fill(canvas.box(59, 55, 69, 75), (48, 72, 122))
    canvas.fill(canvas.oval(67, 66, 0.9, 0.9), (240, 210, 110))
    for left in (43, 74):
        canvas.fill(canvas.box(left - 1, 52, left + 12, 65), (252, 252, 248))
        panes = canvas.box(left, 53, left + 11, 64) & ((x - left) % 6 < 5) & ((y - 53) % 6 < 5)
        canvas.fill(panes, (58, 82, 104), 1.3 - (y - 53) / 18)


def _fence(canvas: _Canvas) -> None:
    beside_path = abs(canvas.x - 59) > 15
    rails = canvas.box(0, 82, 128, 83.5) | canvas.box(0, 88, 128, 89.5)
    canvas.fill(rails & beside_path, (196, 192, 180))
    canvas.fill(canvas.box(0, 79, 128, 93) & (canvas.x % 5 < 2) & beside_path, (244, 241, 230))
