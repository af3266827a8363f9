"""What a run has done so far, and how it reports that."""

import math
from collections.abc import Mapping
from pathlib import Path

import attrs

WINDOW = 20
"""A run's score is the mean of this many latest games."""


@attrs.define
class Tally:
    steps: int
    episodes: int
    seconds: float
    recent: list[float]
    """The latest scores of the agent's own policy."""

    def __attrs_post_init__(self) -> None:
        counts = (self.steps, self.episodes, self.seconds)
        if min(counts) < 0 or not all(map(math.isfinite, (*counts, *self.recent))):
            raise ValueError("its counters are out of range")

    @property
    def score(self) -> float | None:
        return sum(self.recent) / len(self.recent) if self.recent else None


@attrs.frozen
class Progress:
    """A run at one moment, for a display."""

    run: Path
    title: str
    steps: int
    episodes: int
    seconds: float
    score: float | None
    share: float
    """Of the budget, from 0 to 1."""
    seconds_left: float | None
    steps_per_second: float
    metrics: Mapping[str, float]
    activity: str
    """What an agent that works in stages is doing."""
    warnings: tuple[str, ...]


@attrs.frozen
class Result:
    run: Path
    steps: int
    episodes: int
    seconds: float
    score: float | None
    """The mean of the last 20 games, or None if none has finished."""
    stopped: str
    """`steps`, `time`, `score`, `signal` or `done`."""
    checkpoint_seconds: float
    """How long this call spent on saving."""
    warnings: list[str]


class Interrupted(KeyboardInterrupt):
    """A signal stopped the run, which was saved first."""

    def __init__(self, result: Result, signal: int) -> None:
        super().__init__(f"The run was saved in {result.run}.")
        self.result = result
        self.signal = signal
