"""The Q-network."""

import math

import torch
from gymnasium.spaces import Discrete
from torch import Tensor, nn

from arena.contracts import Spaces
from arena.errors import UsageError
from arena_dqn.settings import Settings
from arena_torch.encoders import PixelEncoder, feature_maps, initialised


def count_actions(spaces: Spaces) -> int:
    """Also refuses the spaces that DQN can't learn on."""
    if not isinstance(spaces.action, Discrete) or spaces.action.start:
        raise UsageError(f"dqn needs actions numbered from 0, but this game takes {spaces.action}.")
    if spaces.observation.dtype != "uint8" or len(spaces.observation.shape) < 3:
        raise UsageError(
            f"dqn needs pictures, but this game shows {spaces.observation.shape[1:]} arrays of "
            f"{spaces.observation.dtype}."
        )
    return int(spaces.action.n)


class QNetwork(nn.Module):
    def __init__(self, settings: Settings, spaces: Spaces, seed: int) -> None:
        super().__init__()
        self.dueling = settings.dueling
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.encoder = PixelEncoder(
                spaces.observation.shape, settings.layers, settings.units, settings.normalise
            )
            outputs = count_actions(spaces) + self.dueling
            self.head = initialised(nn.Linear(settings.units, outputs), gain=0.02)

    def forward(self, observations: Tensor) -> Tensor:
        outputs: Tensor = self.head(self.encoder(observations))
        if not self.dueling:
            return outputs
        value, advantages = outputs[:, :1], outputs[:, 1:]
        return value + advantages - advantages.mean(1, keepdim=True)


def training_bytes(settings: Settings, shape: tuple[int, ...]) -> int:
    """Roughly what the networks, the optimiser and one update take."""
    maps = feature_maps(shape, settings.layers)
    weights = math.prod(maps[-1]) * settings.units + sum(
        inputs * layer.channels * layer.kernel**2
        for (inputs, _, _), layer in zip(maps, settings.layers, strict=False)
    )
    activations = settings.batch * (sum(map(math.prod, maps)) + settings.units)
    return 4 * (8 * weights + 3 * activations)
