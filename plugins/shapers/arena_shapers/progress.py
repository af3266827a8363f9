"""A shaper for games that are won by getting somewhere."""

import attrs
import numpy as np

from arena.contracts import Array, Shaper, Transition, Variables
from arena.settings import setting


@attrs.frozen
class ProgressSettings:
    variable: str = setting("x", "The variable that measures how far the player has got.")
    factor: float = setting(0.01, "Reward for each unit by which it passes its record.", low=0)


class Progress(Shaper):
    """Replaces the game's points. Going back costs nothing, and ground is paid for only once."""

    Settings = ProgressSettings

    def __init__(self, settings: ProgressSettings, count: int) -> None:
        super().__init__(settings, count)
        self.variables = (settings.variable,)
        self._furthest = np.zeros(count)

    def shape(self, step: Transition) -> Array:
        gains = (step.after[self.settings.variable] - self._furthest).clip(min=0)
        self._furthest += gains
        rewards: Array = self.settings.factor * gains
        return rewards

    def restart(self, games: Array, variables: Variables) -> None:
        self._furthest[games] = variables[self.settings.variable][games]
