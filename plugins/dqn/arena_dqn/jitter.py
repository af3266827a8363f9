"""Random shifts of the pictures (Kostrikov et al. 2020, arXiv 2004.13649), where they help.

Where targets are mostly luck, a network memorises the luck from details of each picture, which
shifts blur. Where they can be predicted, it needs those details to aim by.
"""

import torch
from torch import Tensor

NO_SHIFT_BELOW, FULL_SHIFT_ABOVE = 0.3, 0.6
"""Of `Jitter.luck`."""
RATE = 0.003


class Jitter:
    """All of it can be part of a CUDA graph."""

    def __init__(self, most: int, generator: torch.Generator) -> None:
        self._most, self._generator = most, generator
        self.variances = torch.tensor([0.0, 1.0], device=generator.device)
        """Of the errors and of the values. They start as if there were no luck."""

    @property
    def luck(self) -> Tensor:
        """Roughly the share of the targets' variance that the values don't explain."""
        return self.variances[0] / (self.variances.sum() + 1e-12)

    def observe(self, errors: Tensor, values: Tensor) -> None:
        self.variances.lerp_(torch.stack([errors.square().mean(), values.var(correction=0)]), RATE)

    def __call__(self, pictures: Tensor) -> Tensor:
        """Shift each of `(batch, height, width, channels)`. Its neighbours fill the edges."""
        strength = ((self.luck - NO_SHIFT_BELOW) / (FULL_SHIFT_ABOVE - NO_SHIFT_BELOW)).clamp(0, 1)
        if pictures.is_cpu and not strength:
            return pictures
        count, height, width, channels = pictures.shape
        chances = torch.rand(2, count, generator=self._generator, device=pictures.device)
        down, right = ((2 * chances - 1) * (self._most + 0.499) * strength).round().long()
        # Reading each from a little earlier or later in memory takes one plain copy.
        size = height * width * channels
        starts = torch.arange(count, device=pictures.device) * size
        starts = (starts - (down * width + right) * channels).clamp(0, (count - 1) * size)
        return pictures.view(-1).unfold(0, size, 1).index_select(0, starts).view_as(pictures)
