"""Shapers for games of two fighters."""

import attrs
import numpy as np

from arena.contracts import Array, Shaper, Transition
from arena.settings import setting

HEALTHS = ("health", "enemy_health")


@attrs.frozen
class DamageSettings:
    dealt: float = setting(0.1, "Reward for each point of the opponent's health taken.", low=0)
    taken: float = setting(0.01, "Penalty for each point of health lost.", low=0)


class Damage(Shaper):
    """Replaces the game's points. Health that refills between rounds counts for nothing."""

    Settings = DamageSettings
    variables = HEALTHS

    def shape(self, step: Transition) -> Array:
        taken, dealt = ((step.before[name] - step.after[name]).clip(min=0) for name in HEALTHS)
        rewards: Array = self.settings.dealt * dealt - self.settings.taken * taken
        return rewards


@attrs.frozen
class OutcomeSettings:
    win: float = setting(3.0, "Added for a win.")
    # A penalty for losing would pay an agent to put its loss off.
    loss: float = setting(0.0, "Added for a loss.")
    tie: float = setting(0.0, "Added for a tie.")
    margin: bool = setting(False, "Multiply a win or a loss by the final difference in health.")


class Outcome(Shaper):
    Settings = OutcomeSettings
    needs_winner = True

    def __init__(self, settings: OutcomeSettings, count: int) -> None:
        super().__init__(settings, count)
        self.variables = HEALTHS if settings.margin else ()

    def shape(self, step: Transition) -> Array:
        settings, outcomes = self.settings, step.outcomes
        margin = abs(step.after["health"] - step.after["enemy_health"]) if settings.margin else 1
        bonuses = [settings.win * margin, settings.loss * margin, settings.tie]
        rewards: Array = step.rewards + np.select(
            [outcomes == each for each in (1, -1, 0)], bonuses
        )
        return rewards
