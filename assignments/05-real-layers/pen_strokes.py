"""A small data set made on the spot: noisy images of one pen stroke, labelled by its direction."""

import numpy as np
from numpy.typing import NDArray


def translatable(text: str) -> str:
    """Marks a text that is translated when the assignment is released in another language."""
    return text


NAMES = (
    translatable("flat"),
    translatable("falling"),
    translatable("upright"),
    translatable("rising"),
)
SIZE = 12


def sample(count: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Return `count` images as (count, 1, SIZE, SIZE), and their labels as indices into NAMES.

    The labels take turns, so every batch is balanced. Position, length and slant vary.
    """
    rng = np.random.default_rng(seed)
    labels = np.arange(count, dtype=np.int64) % len(NAMES)
    images = np.empty((count, 1, SIZE, SIZE))
    for index, label in enumerate(labels):
        ink = _stroke(
            angle=np.radians(45 * label + rng.uniform(-9, 9)),
            middle=rng.uniform(3, SIZE - 4, size=2),
            length=rng.uniform(6, 10),
        )
        # Zero-mean inputs let the network do without biases.
        images[index, 0] = ink - ink.mean() + rng.normal(0, 0.15, ink.shape)
    return images, labels


def _stroke(angle: float, middle: NDArray[np.float64], length: float) -> NDArray[np.float64]:
    down, right = np.indices((SIZE, SIZE)) - middle[:, None, None]
    along = right * np.cos(angle) + down * np.sin(angle)
    across = down * np.cos(angle) - right * np.sin(angle)
    beyond_end = np.maximum(abs(along) - length / 2, 0)
    return np.asarray(np.exp(-(across**2) - beyond_end**2))
