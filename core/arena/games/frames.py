"""Fits pictures to an agent's view, for backends that don't do so themselves."""

import functools

import numpy as np
from gymnasium.spaces import Box

from arena.contracts import Array, View

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def is_picture(space: Box) -> bool:
    return space.dtype == np.uint8 and len(space.shape) == 3 and space.shape[2] == 3


def fit(pictures: Array, view: View) -> Array:
    """Turn RGB pictures `(count, height, width, 3)` into frames, by averaging over areas."""
    size = view.size or pictures.shape[1:3]
    if view.colour and size == pictures.shape[1:3]:
        return pictures
    planes = np.moveaxis(pictures, 3, 1) if view.colour else pictures @ _LUMA
    planes = _areas(size[0], pictures.shape[1]) @ planes @ _areas(size[1], pictures.shape[2]).T
    frames: Array = np.rint(np.moveaxis(planes, 1, 3) if view.colour else planes)
    return frames.astype(np.uint8, order="C")


@functools.cache
def _areas(new: int, old: int) -> Array:
    """The share of each new pixel, in rows, that each old pixel covers."""
    edges = np.linspace(0, old, new + 1)[:, None] - np.arange(old)
    return np.asarray(np.diff(edges.clip(0, 1), axis=0) * new / old, np.float32)
