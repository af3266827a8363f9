"""The Q-network."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from arena.contracts import Spaces
from arena_dqn.settings import Settings
from arena_torch.agents import count_actions, make_encoder, seeded
from arena_torch.encoders import PixelEncoder, initialised


class NoisyLinear(nn.Module):
    """A layer whose weights have learnt, factorised noise (Fortunato et al. 2018).

    There is none until `shuffle` is called, so a saved network plays with its mean weights.
    """

    noise: Tensor

    def __init__(self, plain: nn.Linear, sigma: float) -> None:
        super().__init__()
        self.weight, self.bias = plain.weight, plain.bias
        sigma /= math.sqrt(plain.in_features)
        self.weight_sigma = nn.Parameter(torch.full_like(self.weight, sigma))
        self.bias_sigma = nn.Parameter(torch.full_like(self.bias, sigma))
        self.register_buffer("noise", torch.zeros(sum(self.weight.shape)), persistent=False)

    def shuffle(self, generator: torch.Generator) -> None:
        normal = self.noise.normal_(generator=generator)
        self.noise.copy_(normal.sign() * normal.abs().sqrt())

    def forward(self, inputs: Tensor) -> Tensor:
        rows, columns = self.noise.split_with_sizes(self.weight.shape)
        wobble = linear(inputs * columns, self.weight_sigma, self.bias_sigma) * rows
        return linear(inputs, self.weight, self.bias) + wobble


class QNetwork(nn.Module):
    support: Tensor

    def __init__(self, settings: Settings, spaces: Spaces, seed: int) -> None:
        super().__init__()
        self.dueling, self.atoms = settings.dueling, settings.atoms
        with seeded(seed):
            self.encoder = make_encoder(settings, spaces)
            head = initialised(nn.Linear(settings.units, count_outputs(settings, spaces)), 0.02)
        if settings.normalise and isinstance(self.encoder, PixelEncoder):
            # A few moving pixels give so little that the steps of a bias would drown it.
            for layer in (*self.encoder.convolutions, self.encoder.dense):
                layer.get_parameter("bias").requires_grad_(False)
        self.head: nn.Module = head
        self._noisy: list[NoisyLinear] = []
        if settings.noisy:
            assert isinstance(self.encoder.dense, nn.Linear)
            self._noisy = [NoisyLinear(each, settings.noisy) for each in (self.encoder.dense, head)]
            self.encoder.dense, self.head = self._noisy
        # Even in the logarithm, so that the same atoms serve small returns and large.
        logs = torch.linspace(-1, 1, self.atoms) * math.log1p(settings.value_range)
        self.register_buffer("support", logs.sign() * logs.abs().expm1(), persistent=False)

    def forward(self, observations: Tensor) -> Tensor:
        """Each action's value."""
        outputs = self.outputs(observations)
        return outputs.squeeze(2) if self.atoms == 1 else outputs.softmax(2) @ self.support

    def outputs(self, observations: Tensor) -> Tensor:
        """`(batch, actions, atoms)`: values if there is one atom, and otherwise logits."""
        outputs: Tensor = self.head(self.encoder(observations)).unflatten(1, (-1, self.atoms))
        if not self.dueling:
            return outputs
        value, advantages = outputs[:, :1], outputs[:, 1:]
        return value + advantages - advantages.mean(1, keepdim=True)

    def shuffle_noise(self, generator: torch.Generator) -> None:
        for layer in self._noisy:
            layer.shuffle(generator)


def count_outputs(settings: Settings, spaces: Spaces) -> int:
    return (count_actions(spaces, "dqn") + settings.dueling) * settings.atoms
