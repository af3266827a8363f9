"""A mixture of Gaussians for each dimension of z (Bishop 1994)."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

LEAST_SPREAD = 0.01
"""On a still screen the likelihood would otherwise grow without bound."""


class Mixture(NamedTuple):
    """Each is `(..., gaussians, latent)`."""

    logits: Tensor
    means: Tensor
    raw_log_spreads: Tensor

    @property
    def spreads(self) -> Tensor:
        return self.raw_log_spreads.clamp(max=5).exp() + LEAST_SPREAD

    @property
    def mean(self) -> Tensor:
        return (self.logits.softmax(-2) * self.means).sum(-2)

    def log_likelihood(self, latents: Tensor) -> Tensor:
        """Of each dimension, `(..., latent)`."""
        spreads = self.spreads
        distances = (latents.unsqueeze(-2) - self.means) / spreads
        densities = -distances.square() / 2 - spreads.log() - math.log(2 * math.pi) / 2
        return (self.logits.log_softmax(-2) + densities).logsumexp(-2)

    def sample(self, temperature: float, gumbel: Tensor, normal: Tensor) -> Tensor:
        """The temperature divides the logits and multiplies the variances.

        The noise is given, so that candidates can share it: `gumbel` broadcasts to the logits, and
        `normal` to the sample.
        """
        picks = torch.add(gumbel, self.logits, alpha=1 / temperature).max(-2, keepdim=True).indices
        chosen = Mixture(self.logits, *(each.gather(-2, picks).squeeze(-2) for each in self[1:]))
        return torch.addcmul(chosen.means, chosen.spreads, normal, value=math.sqrt(temperature))
