"""Games as an agent meets them. Every array has one row for each game."""

from collections.abc import Mapping
from typing import Any, Protocol

import attrs
import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

Array = NDArray[Any]
Variables = Mapping[str, Array]


@attrs.frozen
class View:
    """How an agent wants frames. An observation is `(stack, height, width)`, then 3 in colour.

    The newest frame is last, and a game's first frame repeats to fill the stack. A game whose
    observations are vectors is only stacked.
    """

    size: tuple[int, int] | None = None
    """Height and width. None keeps the screen's own."""
    colour: bool = True
    stack: int = 1
    drawn: bool = False
    """Have a game of vectors draw pictures instead, if it can."""


@attrs.frozen
class Spaces:
    """What one game shows and takes."""

    observation: Box
    action: gymnasium.Space[Any]
    action_names: tuple[str, ...]

    @property
    def shows_pictures(self) -> bool:
        return self.observation.dtype == np.uint8 and len(self.observation.shape) >= 3

    @property
    def idle_action(self) -> Any:
        """The action that presses nothing, or None if there is none."""
        space, names = self.action, self.action_names
        if isinstance(space, Box):
            return np.zeros(space.shape, space.dtype).clip(space.low, space.high)
        if "NOOP" in names:
            return names.index("NOOP")
        if isinstance(space, Discrete) and names[0] == str(space.start):
            return space.start  # With no pad to go by, the first is the convention.
        return None


@attrs.frozen
class Step:
    """What followed a batch of actions. A game that ended has already started again."""

    observations: Array
    """What to act on next: the start of a new game where one ended."""
    final_observations: Array
    """What the actions led to. It differs from `observations` only where a game ended."""
    rewards: Array
    """After shaping."""
    terminated: Array
    """Game over: nothing follows."""
    truncated: Array
    """A time limit: more would have followed."""
    life_lost: Array
    variables: Variables
    """The game's named values, as they were at `final_observations`."""

    @property
    def ended(self) -> Array:
        ended: Array = self.terminated | self.truncated
        return ended


class Batch(Protocol):
    """Games that step together, and can run between `send` and `recv` while an agent learns."""

    count: int
    levels: list[str]
    """The level of each game in progress, or "" if the game has no levels."""

    def reset(
        self,
        seeds: Array | None = None,
        levels: list[str] | None = None,
        games: Array | None = None,
    ) -> Array:
        """Start every game, or those in the mask `games`, and return all the observations.

        By default the run picks seeds and levels. A game that this abandons is not logged.
        """

    def send(self, actions: Array) -> None:
        """Start a step of every game."""

    def recv(self) -> Step:
        """Wait for that step."""

    def close(self) -> None:
        """Free its emulators before the run ends."""
