"""How far ahead to look: a discount that suits how often a game pays, and a return's length.

Where nearly every step pays, the far future only adds noise to a value, and dawdling looks free.
A short horizon is also sooner learnt, so a long one waits until there is data enough for it.
"""

import numpy as np

from arena.contracts import Array

REWARDS_AHEAD = 10
SHORTEST, FIRST, LONGEST = 20, 100 / 3, 100
"""In steps. They are discounts of 0.95, 0.97 and 0.99."""
STEPS_TO_LONGEST = 3_000_000
WINDOW = 16_000
EARLY_UPDATES = 12_000


def fitting_n_step(updates: int) -> int:
    """Long returns spread rewards sooner. Short ones hold fewer of an older player's mistakes."""
    return 5 if updates < EARLY_UPDATES else 3


def fitting_gamma(rewards: Array, steps: int) -> float:
    """Look a fixed number of rewards ahead. The most usual one, such as 0, doesn't count."""
    unusual = len(rewards) - int(np.unique(rewards, return_counts=True)[1].max())
    gap = len(rewards) / max(unusual, 1)
    # However young the run is, the next reward should be in sight.
    longest = np.clip(max(gap, LONGEST * steps / STEPS_TO_LONGEST), FIRST, LONGEST)
    return 1 - 1 / float(np.clip(REWARDS_AHEAD * gap, SHORTEST, longest))


class Horizon:
    def __init__(self, fixed_gamma: float | None) -> None:
        self._fixed = fixed_gamma is not None
        self.gamma = 1 - 1 / FIRST if fixed_gamma is None else fixed_gamma
        self._rewards: list[float] = []

    def observe(self, rewards: Array, steps: int) -> None:
        if not self._fixed:
            self._rewards += rewards.tolist()
            if len(self._rewards) >= WINDOW:
                self.gamma = fitting_gamma(np.array(self._rewards), steps)
                self._rewards.clear()

    def restore(self, gamma: float) -> None:
        self.gamma = self.gamma if self._fixed else gamma
