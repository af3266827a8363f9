"""ε-greedy exploration whose random actions last (Dabney et al. 2020, arXiv 2006.01782).

Random actions that change at every step go nowhere. Holding each for a time drawn from a
heavy-tailed law finds rewards that are many steps away. Drawing among actions of nearly equal
value costs little, and varies play from the start.
"""

import numpy as np

from arena.contracts import Array

COOLING_STEPS, COOLEST = 160_000, 0.1


def falling_temperature(step: int, first: float) -> float:
    return first * max(COOLEST, 1 - step / COOLING_STEPS)


def falling_epsilon(step: int, final: float, steps: int) -> float:
    return max(final, 1 - (1 - final) * step / steps)


class Explorer:
    def __init__(self, actions: int, max_hold: int, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._actions, self._max_hold = actions, max_hold
        # The mean of min(zeta(2), max_hold), as the sum of its chances to last each step.
        chances = 6 / np.pi**2 / np.arange(1, max_hold) ** 2
        self._mean_hold = 1 + (1 - chances.cumsum()).sum()
        self._left = self._held = np.zeros(0, np.int64)

    def choose(self, values: Array, epsilon: float, temperature: float = 0) -> Array:
        """Draw from the softmax of `values`, but give a share `epsilon` of steps to any action."""
        if temperature:
            values = self.random.gumbel(values, temperature)
        greedy = values.argmax(1)
        if len(self._left) != len(greedy):
            self._left, self._held = np.zeros((2, len(greedy)), np.int64)
        chance = epsilon / (epsilon + (1 - epsilon) * self._mean_hold)
        begin = (self._left <= 0) & (self.random.random(len(greedy)) < chance)
        if count := np.count_nonzero(begin):
            self._left[begin] = np.minimum(self.random.zipf(2, count), self._max_hold)
            self._held[begin] = self.random.integers(self._actions, size=count)
        actions = np.where(self._left > 0, self._held, greedy)
        self._left -= 1
        return actions
