"""Prioritised replay (Schaul et al. 2016), by resampling.

A batch is drawn by priority from many more candidates, which were drawn evenly. Unlike a sum
tree, that is a few tensor operations whatever the replay's size, and a CUDA graph can record it.
"""

import torch
from torch import Tensor

from arena_dqn.replay import Replay

CANDIDATES_PER_SAMPLE = 32
LEAST_ERROR = 1e-4


class Priorities:
    def __init__(self, replay: Replay, exponent: float, correction: float) -> None:
        self._length, self._exponent, self._correction = replay.length, exponent, correction
        slots, device = len(replay.records), replay.records.device
        self._values = torch.zeros(slots, device=device)
        self._positions = torch.full((slots,), -1, device=device)
        """Whose priority each slot holds. A step that has none yet gets the greatest."""
        self._greatest = torch.ones((), device=device)

    def choose(
        self, games: Tensor, positions: Tensor, size: int, generator: torch.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`size` of these candidates, and the weights that make up for preferring them."""
        slots = self._slots(games, positions)
        known = self._positions[slots] == positions
        priorities = torch.where(known, self._values[slots], self._greatest)
        totals = priorities.cumsum(0)
        points = torch.rand(size, generator=generator, device=totals.device) * totals[-1]
        picks = torch.searchsorted(totals, points).clamp(max=len(totals) - 1)
        weights = priorities[picks] ** -self._correction
        return games[picks], positions[picks], weights / weights.max()

    def record(self, games: Tensor, positions: Tensor, errors: Tensor) -> None:
        slots, priorities = self._slots(games, positions), (errors + LEAST_ERROR) ** self._exponent
        self._values[slots], self._positions[slots] = priorities, positions
        torch.maximum(self._greatest, priorities.max(), out=self._greatest)

    def tensors(self) -> dict[str, Tensor]:
        return {"values": self._values, "positions": self._positions, "greatest": self._greatest}

    def _slots(self, games: Tensor, positions: Tensor) -> Tensor:
        return games * self._length + positions % self._length
