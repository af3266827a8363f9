"""A discount that suits how often a game pays.

Where nearly every step pays, the far future only adds noise to a value, and dawdling looks free.
"""

import numpy as np

from arena.contracts import Array

REWARDS_AHEAD = 10
SHORTEST, LONGEST = 20, 100
"""In steps. They are discounts of 0.95 and 0.99."""
WINDOW = 16_000


def fitting_gamma(rewards: Array) -> float:
    """Look a fixed number of rewards ahead. The most usual one, such as 0, doesn't count."""
    unusual = len(rewards) - np.unique(rewards, return_counts=True)[1].max()
    horizon = REWARDS_AHEAD * len(rewards) / max(unusual, 1)
    return 1 - 1 / float(np.clip(horizon, SHORTEST, LONGEST))


class Horizon:
    def __init__(self, fixed_gamma: float | None) -> None:
        self._fixed = fixed_gamma is not None
        self.gamma = 1 - 1 / LONGEST if fixed_gamma is None else fixed_gamma
        self._rewards: list[float] = []

    def observe(self, rewards: Array) -> None:
        if not self._fixed:
            self._rewards += rewards.tolist()
            if len(self._rewards) >= WINDOW:
                self.gamma = fitting_gamma(np.array(self._rewards))
                self._rewards.clear()

    def restore(self, gamma: float) -> None:
        self.gamma = self.gamma if self._fixed else gamma
