"""Memory: an LSTM that forecasts the next z, the reward, game over and the return."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from arena_world_models.model.mixture import Mixture
from arena_world_models.model.outcome import Outcome, Outcomes
from arena_world_models.settings import Settings

REWARDS_IN_A_RETURN = 4
"""Roughly how much more returns vary than rewards do."""


class State(NamedTuple):
    """Each is `(..., units)`."""

    h: Tensor
    c: Tensor


class Forecast(NamedTuple):
    latents: Mixture
    outcomes: Outcomes


class Outlook(NamedTuple):
    """The discounted return that lies ahead, in the memory's `return_unit`."""

    values: Tensor
    advantages: Tensor
    """What each part of an action's code adds to it."""

    def taking(self, codes: Tensor) -> Tensor:
        return self.values + (self.advantages * codes).sum(-1)


class Memory(nn.Module):
    persistence: Tensor
    """Of each dimension of z, the share that is not noise. Forecasts start from that much of z."""

    def __init__(self, settings: Settings, actions: int) -> None:
        super().__init__()
        self.shape = settings.gaussians, settings.latent
        self.lstm = nn.LSTM(settings.latent + actions, settings.units)
        self.mixture = nn.Linear(settings.units, 3 * settings.gaussians * settings.latent)
        self.outcome = Outcome(settings.units)
        self.returns = nn.Linear(settings.latent + settings.units, 1 + actions)
        self.register_buffer("persistence", torch.ones(settings.latent))

    @property
    def return_unit(self) -> Tensor:
        return REWARDS_IN_A_RETURN * self.outcome.unit

    def blank(self, count: int) -> State:
        return State(*self.persistence.new_zeros(2, count, self.lstm.hidden_size))

    def forward(
        self, latents: Tensor, actions: Tensor, state: State
    ) -> tuple[Forecast, Outlook, State]:
        """Over sequences, with time first. `latents` and the outlook go one step further."""
        hidden, (h, c) = self.lstm(
            torch.cat([latents[:-1], actions], -1), (state.h[None], state.c[None])
        )
        outlook = self.outlook(latents, torch.cat([state.h[None], hidden]))
        return self.forecast(latents[:-1], hidden), outlook, State(h[0], c[0])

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
        return Forecast(Mixture(logits, means, log_spreads), self.outcome.forecast(hidden))

    def outlook(self, latents: Tensor, before: Tensor) -> Outlook:
        """It is linear in z and the h before it, which makes h hold what a controller needs."""
        outputs = self.returns(torch.cat([latents, before], -1))
        return Outlook(outputs[..., 0], outputs[..., 1:])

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
