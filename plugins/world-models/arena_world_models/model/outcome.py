"""Forecasts of what a step pays, and of whether it ends the game."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

FIRST_OVER_LOGIT = -4.0


class Outcomes(NamedTuple):
    rewards: Tensor
    over_logits: Tensor


class Outcome(nn.Linear):
    unit: Tensor
    """The rewards' root mean square, so that one learning rate suits any game."""

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs, 2)
        self.register_buffer("unit", torch.ones(()))

    def forecast(self, hidden: Tensor) -> Outcomes:
        rewards, over = self(hidden).unbind(-1)
        return Outcomes(rewards * self.unit, over + FIRST_OVER_LOGIT)

    def errors(self, forecast: Outcomes, rewards: Tensor, over: Tensor) -> tuple[Tensor, Tensor]:
        """Of each step: the reward's, squared and in units, and game over's in nats."""
        return (
            ((forecast.rewards - rewards) / self.unit).square(),
            binary_cross_entropy_with_logits(forecast.over_logits, over, reduction="none"),
        )


def unit_of(rewards: Tensor) -> Tensor:
    spread = rewards.float().square().mean().sqrt()
    return torch.where(spread > 0, spread, 1)
