"""From stacks of frames, or of vectors, to features."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d

from arena.errors import UsageError


class Convolution(NamedTuple):
    channels: int
    kernel: int
    stride: int

    @classmethod
    def parse(cls, text: str) -> Convolution:
        if not (match := re.fullmatch(r"([1-9]\d{0,3})@([1-9]\d?)/([1-9]\d?)", text)):
            raise ValueError(f"{text!r} is not a convolution, which is channels@kernel/stride.")
        return cls(*map(int, match.groups()))


def feature_maps(shape: Sequence[int], layers: Sequence[Convolution]) -> list[tuple[int, int, int]]:
    """The channels, height and width of observations of `shape`, then of each layer's output."""
    stack, height, width, *colours = shape
    maps = [(stack * math.prod(colours), height, width)]
    for channels, kernel, stride in layers:
        height, width = ((side - kernel) // stride + 1 for side in (height, width))
        if min(height, width) < 1:
            raise UsageError(
                f"Frames of {shape[1]} by {shape[2]} are too small for these convolutions. "
                "Raise agent.frame, or change agent.convolutions."
            )
        maps.append((channels, height, width))
    return maps


class PixelEncoder(nn.Module):
    """Convolutions, then one dense layer, on `uint8` observations.

    With `normalise`, it subtracts a mean frame, so that the few pixels that move stand out from
    the background, and puts LayerNorm after the dense layer, which keeps large steps stable.
    """

    mean: Tensor
    augment: Callable[[Tensor], Tensor] | None = None
    """Changes the pictures that gradients are taken on, which are centred and channels last."""

    def __init__(
        self, shape: Sequence[int], layers: Sequence[Convolution], units: int, normalise: bool
    ) -> None:
        super().__init__()
        maps = feature_maps(shape, layers)
        self.normalise = normalise
        self.convolutions = nn.ModuleList(
            initialised(nn.Conv2d(inputs, *layer))
            for (inputs, _, _), layer in zip(maps, layers, strict=False)
        )
        self.dense: nn.Module = initialised(nn.Linear(math.prod(maps[-1]), units))
        self.norm = nn.LayerNorm(units) if normalise else nn.Identity()
        self.register_buffer("mean", torch.zeros(*maps[0][1:], maps[0][0]))
        # Channels last is the layout that both CPUs and GPUs convolve fastest.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def centre_on(self, observations: Tensor) -> None:
        """Take the mean frame from these, unless it has one that its weights were learnt with."""
        if self.normalise and not self.mean.any():
            self.mean.copy_(_channels_last(observations).mean(0, dtype=torch.float32))

    adapt = centre_on

    def forward(self, observations: Tensor) -> Tensor:
        pixels = _channels_last(observations).float()
        if self.normalise:
            pixels.sub_(self.mean)
        if self.augment and torch.is_grad_enabled():
            pixels = self.augment(pixels)
        maps, scale = pixels.permute(0, 3, 1, 2), 1 / 64 if self.normalise else 1 / 255
        for place, layer in enumerate(self.convolutions):
            assert isinstance(layer, nn.Conv2d)
            # The first weights are far fewer than the pixels, so they are what is scaled.
            weight = layer.weight if place else layer.weight * scale
            maps = conv2d(maps, weight, layer.bias, layer.stride).relu_()
        if not self.convolutions:
            maps = maps.mul_(scale)
        features: Tensor = self.norm(self.dense(maps.permute(0, 2, 3, 1).flatten(1)))
        return features.relu_()


class VectorEncoder(nn.Module):
    """Two dense layers. With `normalise`, each input is in units of its own spread."""

    mean: Tensor
    variance: Tensor
    seen: Tensor

    def __init__(self, shape: Sequence[int], units: int, normalise: bool) -> None:
        super().__init__()
        self.normalise, size = normalise, math.prod(shape)
        self.first = initialised(nn.Linear(size, units))
        self.dense: nn.Module = initialised(nn.Linear(units, units))
        self.norm = nn.LayerNorm(units) if normalise else nn.Identity()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("variance", torch.ones(size))
        self.register_buffer("seen", torch.ones(()))

    def centre_on(self, observations: Tensor) -> None:
        if self.seen == 1:
            self.adapt(observations)

    def adapt(self, observations: Tensor) -> None:
        """Take these into the mean and variance of all that it has seen."""
        if self.normalise:
            vectors = observations.flatten(1).float()
            share = len(vectors) / self.seen.add_(len(vectors))
            mean = self.mean.lerp(vectors.mean(0), share)
            self.variance.add_((self.mean - mean) ** 2).lerp_(
                (vectors - mean).square().mean(0), share
            )
            self.mean.copy_(mean)

    def forward(self, observations: Tensor) -> Tensor:
        vectors = observations.flatten(1).float()
        if self.normalise:
            vectors = ((vectors - self.mean) * (self.variance + 1e-8).rsqrt()).clamp(-10, 10)
        features: Tensor = self.norm(self.dense(self.first(vectors).relu_()))
        return features.relu_()


Encoder = PixelEncoder | VectorEncoder


def initialised[Layer: (nn.Conv2d, nn.Linear)](layer: Layer, gain: float = math.sqrt(2)) -> Layer:
    assert layer.bias is not None
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def _channels_last(observations: Tensor) -> Tensor:
    # Stacking bytes is three times as fast on a CPU as a transposing copy.
    return torch.stack(observations.unbind(1), -1).flatten(3)
