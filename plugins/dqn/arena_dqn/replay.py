"""Experience replay that keeps each frame once, on the device that learns from it.

Each game of the batch has a ring of slots. A slot holds a frame and the step taken from it, if
there was one: the newest frame has none yet, and a game's last frame at a time limit never will.
Stacks and returns are put together when they are sampled.
"""

from typing import NamedTuple

import numpy as np
import torch
from gymnasium.spaces import Box
from torch import Tensor

from arena.contracts import Array, Step
from arena_torch.returns import n_step_return

# What a slot holds beside its frame. `age` counts the frames before it in its game, up to a stack.
ACTION, REWARD, TAKEN, TERMINAL, AGE = FIELDS = range(5)


class Sample(NamedTuple):
    observations: Tensor
    actions: Tensor
    returns: Tensor
    discounts: Tensor
    next_observations: Tensor
    weights: Tensor
    """0 for a slot from which no step was taken."""


class Replay:
    def __init__(self, capacity: int, count: int, space: Box, device: str) -> None:
        """Hold about `capacity` steps of `count` games, whose observations lie in `space`."""
        self.count, self.stack, self.length = count, space.shape[0], capacity // count
        slots = count * self.length
        self.frames = torch.tensor(space.low, device=device).new_empty((slots, *space.shape[1:]))
        self.records = torch.zeros((slots, len(FIELDS)), device=device)
        self.heads = np.full(count, -1)
        """Each ring's newest position. Positions only grow; `slots` wraps them."""
        self._heads = torch.zeros(count, dtype=torch.int64, device=device)
        self._ages = np.zeros(count, np.int64)
        self._games = np.arange(count)
        self._back = torch.arange(self.stack - 1, -1, -1, device=device)

    @staticmethod
    def size_in_bytes(capacity: int, space: Box) -> int:
        return capacity * (space.low.nbytes // len(space.low) + 4 * len(FIELDS))

    def __len__(self) -> int:
        return int(np.minimum(self.heads + 1, self.length).sum())

    def slots(self, games: Array, positions: Array) -> Tensor:
        return self._tensor(games * self.length + positions % self.length)

    def start(self, observations: Array) -> None:
        """Begin new games. Any that were going on stop where they are, as at a time limit."""
        self._push(self._games, observations, ages=0)

    def add(self, actions: Array, step: Step, terminal: Array) -> None:
        """Record a step of every game. Returns stop where `terminal`, and at game over."""
        taken = np.ones(self.count)
        record = np.stack([actions, step.rewards, taken, terminal | step.terminated, self._ages], 1)
        self.records[self.slots(self._games, self.heads)] = self._tensor(record.astype(np.float32))
        ages = np.minimum(self._ages + 1, self.stack - 1)
        if step.truncated.any():
            cut = np.flatnonzero(step.truncated)
            self._push(cut, step.final_observations[cut], ages[cut])
        self._push(self._games, step.observations, np.where(step.ended, 0, ages))

    def draw(self, size: int, generator: torch.Generator, newest: float) -> tuple[Tensor, Tensor]:
        """Games and positions, evenly among those that have a step after them and a whole stack.

        Only the `newest` share of all the steps ever taken is drawn from.
        """
        device = self._heads.device
        games = torch.randint(self.count, (size,), generator=generator, device=device)
        heads = self._heads[games]
        span = (heads * newest).ceil().long().clamp(max=self.length - self.stack)
        back = torch.randint(2**62, (size,), generator=generator, device=device) % span
        return games, heads - 1 - back

    def sample(
        self, games: Tensor, positions: Tensor, n_step: int, gamma: Tensor | float
    ) -> Sample:
        first = games[:, None] * self.length
        ahead = positions[:, None] + torch.arange(n_step, device=games.device)
        records = self.records[first + ahead % self.length]
        returns, steps, discounts = n_step_return(
            records[..., REWARD], records[..., TAKEN] > 0, records[..., TERMINAL] > 0, gamma
        )
        return Sample(
            observations=self._stacks(first, positions[:, None]),
            actions=records[:, 0, ACTION].long(),
            returns=returns,
            discounts=discounts,
            next_observations=self._stacks(first, (positions + steps)[:, None]),
            weights=records[:, 0, TAKEN],
        )

    def _stacks(self, first: Tensor, positions: Tensor) -> Tensor:
        ages = self.records[first + positions % self.length, AGE].long()
        slots = first + (positions - torch.minimum(self._back, ages)) % self.length
        return torch.unflatten(self.frames.index_select(0, slots.flatten()), 0, slots.shape)

    def _push(self, games: Array, observations: Array, ages: Array | int) -> None:
        self.heads[games] += 1
        self._ages[games] = ages
        record = np.zeros((len(games), len(FIELDS)), np.float32)
        record[:, AGE] = ages
        slots = self.slots(games, self.heads[games])
        self.frames.index_copy_(0, slots, self._tensor(observations[:, -1]))
        self.records.index_copy_(0, slots, self._tensor(record))
        self._heads.copy_(self._tensor(self.heads))

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self._heads.device, non_blocking=True)
