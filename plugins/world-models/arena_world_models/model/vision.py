"""Vision: a convolutional variational autoencoder (Kingma and Welling 2014)."""

import math

import torch
from torch import Tensor, nn

from arena_torch.encoders import feature_maps
from arena_world_models.model.foresight import Foresight
from arena_world_models.settings import Settings

FIRST_LOG_SPREAD = -2.0
"""A z that starts nearly free of noise is put to use sooner."""


class Vision(nn.Module):
    """Frames are `(batch, height, width, 3)`. It models how each differs from the mean frame."""

    mean: Tensor

    def __init__(self, settings: Settings, actions: int) -> None:
        super().__init__()
        down, up = settings.layers("encoder"), settings.layers("decoder")
        maps = feature_maps((1, *settings.size, 3), down)
        self.encoder = nn.ModuleList(
            nn.Conv2d(inputs, *layer) for (inputs, _, _), layer in zip(maps, down, strict=False)
        )
        self.posterior = nn.Linear(math.prod(maps[-1]), 2 * settings.latent)

        # The decoder starts from the smallest map that grows to cover a frame.
        sides = list(settings.size)
        for _, kernel, stride in reversed(up):
            sides = [max(1, math.ceil((side - kernel) / stride) + 1) for side in sides]
        self._first_map = (*sides, max(1, math.prod(maps[-1]) // math.prod(sides)))
        self.unfold = nn.Linear(settings.latent, math.prod(self._first_map))
        channels = [self._first_map[-1], *(layer.channels for layer in up)]
        self.decoder = nn.ModuleList(
            nn.ConvTranspose2d(inputs, *layer) for inputs, layer in zip(channels, up, strict=False)
        )
        self.foresight = Foresight(settings.latent, actions)
        self.register_buffer("mean", torch.zeros(*settings.size, 3))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def encode(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """The mean of z, and the logarithm of its spread."""
        maps = frames.float().sub_(self.mean).mul_(1 / 64).permute(0, 3, 1, 2)
        for convolution in self.encoder:
            maps = convolution(maps).relu_()
        means, log_spreads = self.posterior(maps.permute(0, 2, 3, 1).flatten(1)).chunk(2, 1)
        return means, (log_spreads + FIRST_LOG_SPREAD).clamp(max=2)

    def decode(self, latents: Tensor) -> Tensor:
        """Frames as floats on the scale of 0 to 255, which they may stray outside."""
        maps = self.unfold(latents).unflatten(1, self._first_map).permute(0, 3, 1, 2)
        for place, convolution in enumerate(self.decoder):
            maps = convolution(maps.relu_() if place else maps)
        height, width, _ = self.mean.shape
        return torch.add(self.mean, maps.permute(0, 2, 3, 1)[:, :height, :width], alpha=64)


def divergence(means: Tensor, log_spreads: Tensor) -> Tensor:
    """From the standard normal, in nats, of each dimension."""
    return (means.square() + (2 * log_spreads).exp() - 1) / 2 - log_spreads
