"""Tells when a game has stopped going anywhere."""

import numpy as np

from arena.contracts import Array, Step
from arena_world_models.settings import Settings


class Patience:
    """A game is stuck once it has paid the same reward, of 0 or less, for many steps."""

    def __init__(self, settings: Settings, count: int) -> None:
        self._limit = settings.patience
        self._last, self._same = np.zeros(count), np.zeros(count, int)

    def runs_out(self, step: Step) -> Array:
        """Which games are stuck. They are taken to restart."""
        idle = (step.rewards <= 0) & ~step.ended
        same = np.isclose(step.rewards, self._last)
        self._last, self._same = step.rewards, (self._same * same + 1) * idle
        stuck: Array = self._same >= self._limit
        self.forget(stuck)
        return stuck

    def forget(self, games: Array) -> None:
        self._same[games] = 0
