"""Memory: an LSTM that forecasts the next z, the reward and game over."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from arena_world_models.model.mixture import Mixture
from arena_world_models.settings import Settings

FIRST_OVER_LOGIT = -4.0


class State(NamedTuple):
    """Each is `(..., units)`."""

    h: Tensor
    c: Tensor


class Forecast(NamedTuple):
    latents: Mixture
    rewards: Tensor
    over_logits: Tensor


class Memory(nn.Module):
    persistence: Tensor
    """Of each dimension of z, the share that is not noise. Forecasts start from that much of z."""
    reward_unit: Tensor

    def __init__(self, settings: Settings, actions: int) -> None:
        super().__init__()
        self.shape = settings.gaussians, settings.latent
        self.lstm = nn.LSTM(settings.latent + actions, settings.units)
        self.mixture = nn.Linear(settings.units, 3 * settings.gaussians * settings.latent)
        self.outcome = nn.Linear(settings.units, 2)
        self.register_buffer("persistence", torch.ones(settings.latent))
        self.register_buffer("reward_unit", torch.ones(()))

    def blank(self, count: int) -> State:
        return State(*self.persistence.new_zeros(2, count, self.lstm.hidden_size))

    def forward(self, latents: Tensor, actions: Tensor, state: State) -> tuple[Forecast, State]:
        """Over sequences, with time first."""
        hidden, (h, c) = self.lstm(
            torch.cat([latents, actions], -1), (state.h[None], state.c[None])
        )
        return self.forecast(latents, hidden), State(h[0], c[0])

    def step(self, latents: Tensor, actions: Tensor, state: State) -> State:
        """One step of any shape of batch, without the overhead that a sequence has."""
        inputs = torch.cat([latents, actions], -1).flatten(0, -2)
        flat = [each.flatten(0, -2) for each in state]
        after = torch.lstm_cell(inputs, flat, *self.lstm.parameters())
        return State(*(each.view(state.h.shape) for each in after))

    def forecast(self, latents: Tensor, hidden: Tensor) -> Forecast:
        logits, shifts, log_spreads = (
            self.mixture(hidden).unflatten(-1, (3, *self.shape)).unbind(-3)
        )
        means = shifts + (latents * self.persistence).unsqueeze(-2)
        rewards, over = self.outcome(hidden).unbind(-1)
        mixture = Mixture(logits, means, log_spreads)
        return Forecast(mixture, rewards * self.reward_unit, over + FIRST_OVER_LOGIT)

    def imagine(
        self,
        latents: Tensor,
        actions: Tensor,
        state: State,
        temperature: float,
        random: np.random.Generator,
    ) -> tuple[Tensor, State, Forecast]:
        """One step of dreams `(..., count, latent)`. Any leading dimensions share their luck."""
        state = self.step(latents, actions, state)
        forecast, count = self.forecast(latents, state.h), latents.shape[-2]
        noise = random.gumbel(size=(count, *self.shape)), random.normal(size=latents.shape[-2:])
        return (
            forecast.latents.sample(temperature, *map(latents.new_tensor, noise)),
            state,
            forecast,
        )
