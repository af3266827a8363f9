"""Shampoo (Gupta et al. 2018): momentum whitened from both sides of each weight matrix.

A game's frames differ in few pixels, so a few directions swamp the gradient. Whitening lets the
rest learn as fast. Each step is then scaled to the size of a typical step of Adam's.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from arena_torch.arrays import prefixed

MOMENTUM = 0.9
TYPICAL_ADAM_STEP = 0.4
WARM_UP_UPDATES = 100
# Statistics and their roots change slowly and cost much, so they are renewed only now and then.
OBSERVE_EVERY = 4
EARLY_UPDATES, EARLY_ROOTS_EVERY, ROOTS_EVERY = 500, 20, 100
MAX_SIDE = 1024
"""A longer side of a matrix is left unwhitened, as its root would cost more than it gains."""


class Whitener:
    """The inverse square root of the covariance of a gradient's rows."""

    def __init__(self, size: int, device: torch.device) -> None:
        self.covariance = torch.zeros(size, size, device=device)
        self.root = torch.eye(size, device=device)

    def observe(self, gradient: Tensor) -> None:
        self.covariance.addmm_(gradient, gradient.T, beta=0.96, alpha=0.04)

    def renew(self) -> None:
        # Scaled first, as the solver can fail on tiny values. A NaN shows in the loss instead.
        scaled = (self.covariance / self.covariance.diagonal().max()).nan_to_num(0, 0, 0)
        jitter = 1e-6 * torch.eye(len(scaled), device=scaled.device)
        # On CUDA, doubles go to a solver that is twice as fast at these sizes.
        precision = torch.float64 if scaled.is_cuda else torch.float32
        values, vectors = torch.linalg.eigh((scaled + jitter).to(precision))
        stretch = (values.clamp(min=0) / values[-1] + 1e-4).rsqrt()
        self.root.copy_(vectors * stretch @ vectors.T)


class Shampoo:
    """`step` can be part of a CUDA graph. `maintain` can't, and must follow each step."""

    def __init__(self, weights: Sequence[Tensor], rate: float) -> None:
        self._weights = weights
        self._momenta = [torch.zeros_like(_matrix(weight)) for weight in weights]
        self._sides = [
            {axis: Whitener(n, each.device) for axis, n in enumerate(each.shape) if n <= MAX_SIDE}
            for each in self._momenta
        ]
        self._full_size = rate * TYPICAL_ADAM_STEP
        self._count = weights[0].new_zeros(())

    @torch.no_grad()
    def step(self, pace: Tensor | float = 1) -> None:
        size = (self._count.add_(1) / WARM_UP_UPDATES).clamp(max=1) * (self._full_size * pace)
        for weight, momentum, sides in zip(self._weights, self._momenta, self._sides, strict=True):
            direction = momentum.lerp_(_gradient(weight), 1 - MOMENTUM)
            for axis, whitener in sides.items():
                direction = direction @ whitener.root if axis else whitener.root @ direction
            spread = torch.linalg.vector_norm(direction) / math.sqrt(direction.numel())
            _matrix(weight).addcmul_(direction, size / (spread + 1e-12), value=-1)

    @torch.no_grad()
    def maintain(self, update: int) -> None:
        roots_every = EARLY_ROOTS_EVERY if update < EARLY_UPDATES else ROOTS_EVERY
        for weight, sides in zip(self._weights, self._sides, strict=True):
            for axis, whitener in sides.items():
                if update % OBSERVE_EVERY == 0:
                    whitener.observe(_gradient(weight).T if axis else _gradient(weight))
                if update % roots_every == 0:
                    whitener.renew()

    def tensors(self) -> dict[str, Tensor]:
        """All its state, by name."""
        tensors = {"count": self._count}
        for place, (momentum, sides) in enumerate(zip(self._momenta, self._sides, strict=True)):
            tensors[f"momentum.{place}"] = momentum
            for axis, whitener in sides.items():
                tensors |= prefixed(f"side.{place}.{axis}", vars(whitener))
        return tensors


def _matrix(weight: Tensor) -> Tensor:
    """A view with one row for each output. Convolutions must be stored channels last."""
    return (weight.permute(0, 2, 3, 1) if weight.ndim == 4 else weight).view(len(weight), -1)


def _gradient(weight: Tensor) -> Tensor:
    assert weight.grad is not None
    return _matrix(weight.grad)
