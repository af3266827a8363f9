"""Shapers that bring any game's rewards to a size that an agent can learn from."""

import attrs

from arena.contracts import Array, Shaper, Transition
from arena.settings import setting


@attrs.frozen
class ClipSettings:
    low: float = setting(-1.0, "The least reward.")
    high: float = setting(1.0, "The greatest reward.")

    def __attrs_post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError(f"clip.low ({self.low}) is above clip.high ({self.high}).")


class Clip(Shaper):
    Settings = ClipSettings

    def shape(self, step: Transition) -> Array:
        clipped: Array = step.rewards.clip(self.settings.low, self.settings.high)
        return clipped


@attrs.frozen
class ScaleSettings:
    factor: float = setting(0.01, "What each reward is multiplied by.")


class Scale(Shaper):
    Settings = ScaleSettings

    def shape(self, step: Transition) -> Array:
        scaled: Array = step.rewards * self.settings.factor
        return scaled
