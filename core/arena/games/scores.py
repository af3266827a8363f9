"""Keeps each game's own score, out of reach of shapers and agents."""

import attrs
import numpy as np

from arena.contracts import Array, Tick


@attrs.frozen
class Episode:
    """One finished game."""

    slot: int
    """Its place in the batch."""
    score: float
    shaped_return: float
    length: int
    level: str
    outcome: int | None
    truncated: bool
    movie: bytes | None = attrs.field(default=None, repr=False)
    """A file's content, if the batch was asked to record."""


class ScoreKeeper:
    def __init__(self, count: int) -> None:
        self.scores = np.zeros(count)
        self.returns = np.zeros(count)
        self.lengths = np.zeros(count, np.int64)
        self.outcomes = np.full(count, np.nan)

    def record(self, tick: Tick) -> None:
        self.scores += tick.rewards
        self.lengths += 1
        if tick.outcomes is not None:
            self.outcomes[:] = tick.outcomes

    def episode(self, slot: int, level: str, truncated: bool) -> Episode:
        return Episode(
            slot=slot,
            score=float(self.scores[slot]),
            shaped_return=float(self.returns[slot]),
            length=int(self.lengths[slot]),
            level=level,
            outcome=None if np.isnan(self.outcomes[slot]) else int(self.outcomes[slot]),
            truncated=truncated,
        )

    def restart(self, games: Array) -> None:
        self.scores[games] = self.returns[games] = self.lengths[games] = 0
