"""From stacks of frames to features."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from arena.errors import UsageError


class Convolution(NamedTuple):
    channels: int
    kernel: int
    stride: int

    @classmethod
    def parse(cls, text: str) -> "Convolution":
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
        self.dense = initialised(nn.Linear(math.prod(maps[-1]), units))
        self.norm = nn.LayerNorm(units) if normalise else nn.Identity()
        self.register_buffer("mean", torch.zeros(*maps[0][1:], maps[0][0]))
        # Channels last is the layout that both CPUs and GPUs convolve fastest.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def centre_on(self, observations: Tensor) -> None:
        if self.normalise:
            self.mean.copy_(_channels_last(observations).mean(0, dtype=torch.float32))

    def forward(self, observations: Tensor) -> Tensor:
        pixels = _channels_last(observations).float()
        pixels = pixels.sub_(self.mean).mul_(1 / 64) if self.normalise else pixels.mul_(1 / 255)
        maps = pixels.permute(0, 3, 1, 2)
        for convolution in self.convolutions:
            maps = convolution(maps).relu_()
        features: Tensor = self.norm(self.dense(maps.permute(0, 2, 3, 1).flatten(1)))
        return features.relu_()


def initialised(layer: nn.Conv2d | nn.Linear, gain: float = math.sqrt(2)) -> nn.Module:
    assert layer.bias is not None
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def _channels_last(observations: Tensor) -> Tensor:
    # Stacking bytes is three times as fast on a CPU as a transposing copy.
    return torch.stack(observations.unbind(1), -1).flatten(3)
