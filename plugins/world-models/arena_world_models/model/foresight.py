"""Foresight: from one frame's z and the actions around it, the rewards and game over ahead.

It only serves to teach vision. What decides a game is often a few pixels, which redrawing the
frame would not miss.
"""

import torch
from torch import Tensor, nn

from arena_world_models.model.outcome import Outcome, Outcomes

HINDSIGHT = 8
"""Actions before the frame. They tell of the speeds that a still picture can't."""
UNITS = 96


class Foresight(nn.Module):
    def __init__(self, latent: int, actions: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(latent + actions, UNITS)
        self.outcome = Outcome(UNITS)

    def forward(self, latents: Tensor, actions: Tensor) -> Outcomes:
        """`actions` are `(HINDSIGHT + steps, batch, size)`, and the result `(steps, batch)`."""
        shown = torch.arange(len(actions), device=actions.device) >= HINDSIGHT
        hidden, _ = self.lstm(torch.cat([latents * shown[:, None, None], actions], -1))
        return self.outcome.forecast(hidden[HINDSIGHT:])
