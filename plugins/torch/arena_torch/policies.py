"""A network that gives a distribution over actions, and a state's value."""

import math

import numpy as np
import torch
from gymnasium.spaces import Box
from torch import Tensor, nn
from torch.distributions import Categorical, Distribution, Independent, Normal

from arena.contracts import Array, Policy, Spaces
from arena_torch.agents import make_encoder, seeded
from arena_torch.devices import tuned
from arena_torch.encoders import initialised
from arena_torch.settings import LearnerSettings

RETURNS_REMEMBERED = 20_000
LEAST_SPREAD = 0.01


class ValueHead(nn.Module):
    """Learns returns in units of their own spread, whatever a game pays (PopArt, 2016)."""

    mean: Tensor
    spread: Tensor

    def __init__(self, units: int) -> None:
        super().__init__()
        self.linear = initialised(nn.Linear(units, 1), gain=0.1)
        self.register_buffer("mean", torch.zeros(()))
        self.register_buffer("spread", torch.ones(()))

    def forward(self, features: Tensor) -> Tensor:
        return torch.addcmul(self.mean, self.linear(features).squeeze(1), self.spread)

    def loss(self, values: Tensor, returns: Tensor) -> Tensor:
        return ((values - returns) / self.spread).square().mean()

    @torch.no_grad()
    def rescale(self, returns: Tensor) -> None:
        """Follow the returns' mean and spread, leaving the values that it gives as they are."""
        if not self.linear.bias.any():  # It has learnt nothing yet, so there is nothing to keep.
            self.mean.copy_(returns.mean())
        share = min(1, len(returns) / RETURNS_REMEMBERED)
        mean = self.mean.lerp(returns.mean(), share)
        variance = self.spread**2 + (self.mean - mean) ** 2
        spread = variance.lerp((returns - mean).square().mean(), share).sqrt().clamp(LEAST_SPREAD)
        self.linear.weight.mul_(self.spread / spread)
        self.linear.bias.mul_(self.spread).add_(self.mean - mean).div_(spread)
        self.mean.copy_(mean)
        self.spread.copy_(spread)


class ActorCritic(nn.Module):
    """A softmax over discrete actions, or a Gaussian whose -1 to 1 spans a continuous range."""

    def __init__(self, settings: LearnerSettings, spaces: Spaces, seed: int) -> None:
        super().__init__()
        self._box = spaces.action if isinstance(spaces.action, Box) else None
        outputs = count_outputs(spaces)
        with seeded(seed):
            self.encoder = make_encoder(settings, spaces)
            # Both heads need the same things from a picture. On vectors, sharing only hinders.
            self.value_encoder = None if spaces.shows_pictures else make_encoder(settings, spaces)
            self.actor = initialised(nn.Linear(settings.units, outputs), gain=0.01)
            self.critic = ValueHead(settings.units)
        self.log_spread = nn.Parameter(torch.full((outputs,), -0.5)) if self._box else None

    def forward(self, observations: Tensor) -> tuple[Distribution, Tensor]:
        features = self.encoder(observations)
        values = self.critic(self.value_encoder(observations) if self.value_encoder else features)
        outputs = self.actor(features)
        if self.log_spread is None:
            return Categorical(logits=outputs, validate_args=False), values
        normal = Normal(outputs, self.log_spread.exp(), validate_args=False)
        return Independent(normal, 1, validate_args=False), values

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.critic.mean.device)

    @torch.no_grad()
    def choose(
        self, observations: Array, random: np.random.Generator | None
    ) -> tuple[Array, Array, Array]:
        """Choices, the logarithms of their chances, and values. With no `random`, the likeliest."""
        policy, values = self(self.tensor(observations))
        if random is None:
            choices = policy.mode
        elif isinstance(policy, Categorical):
            noise = random.gumbel(size=policy.logits.shape).astype(np.float32)
            choices = (policy.logits + self.tensor(noise)).argmax(1)
        else:
            noise = random.standard_normal(policy.mean.shape, np.float32)
            choices = policy.mean + policy.stddev * self.tensor(noise)
        return choices.cpu().numpy(), policy.log_prob(choices).cpu().numpy(), values.cpu().numpy()

    def values(self, observations: Array) -> Array:
        return self.choose(observations, None)[2]

    def actions(self, choices: Array) -> Array:
        """Choices as the game takes them."""
        if not (box := self._box):
            return choices
        choices = choices.reshape(-1, *box.shape)
        bounded = box.bounded_below & box.bounded_above
        low, high = np.where(bounded, box.low, -1), np.where(bounded, box.high, 1)
        actions: Array = (low + (choices + 1) / 2 * (high - low)).astype(box.dtype)
        return actions.clip(box.low, box.high)

    def adapt(self, observations: Tensor, returns: Tensor) -> None:
        """Fit the scales of what goes in and comes out to new experience."""
        self.encoder.adapt(observations)
        if self.value_encoder:
            self.value_encoder.adapt(observations)
        self.critic.rescale(returns)


def count_outputs(spaces: Spaces) -> int:
    return int(getattr(spaces.action, "n", 0)) or math.prod(spaces.action.shape or ())


class NetworkPolicy(Policy):
    def __init__(
        self, network: ActorCritic, random: np.random.Generator | None, device: str
    ) -> None:
        self._network, self._random, self._device = network.to(device), random, device

    def act(self, observations: Array) -> Array:
        with tuned(self._device, threads=1):
            return self._network.actions(self._network.choose(observations, self._random)[0])
