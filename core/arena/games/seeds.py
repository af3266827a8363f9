"""Seeds for emulators. Training and evaluation draw from ranges that never meet."""

import numpy as np

from arena.contracts import Array

_RANGE = 2**30  # Two of these fill the signed 32 bits that emulators take.


def training_seeds(count: int, *entropy: int) -> Array:
    return np.random.default_rng(entropy).integers(_RANGE, size=count)


def evaluation_seeds(count: int, seed: int) -> Array:
    return training_seeds(count, seed) + _RANGE
