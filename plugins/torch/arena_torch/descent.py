"""Turns a loss into a step of the weights."""

import torch
from torch import Tensor, nn

from arena_torch.optimisers import ShampooThenAdam


class Descent:
    def __init__(
        self,
        network: nn.Module,
        rate: float,
        max_gradient: float,
        whitened_updates: float,
        everywhere: bool = False,
    ) -> None:
        self._weights, self._max_gradient = list(network.parameters()), max_gradient
        self._optimiser = ShampooThenAdam(network, rate, 1e-5, whitened_updates, everywhere)
        self._updates = torch.zeros((), dtype=torch.int64)  # A tensor, for workers to share.

    def step(self, loss: Tensor, source: nn.Module) -> dict[str, float]:
        """`source` is the network, or a copy of it, that the loss came from."""
        gradients = torch.autograd.grad(loss, list(source.parameters()))
        for weight, gradient in zip(self._weights, gradients, strict=True):
            weight.grad = torch.empty_like(weight).copy_(gradient)  # In the weight's own layout.
        nn.utils.clip_grad_norm_(self._weights, self._max_gradient, foreach=True)
        update = int(self._updates.add_(1)) - 1
        self._optimiser.step(early=update < self._optimiser.early_updates)
        self._optimiser.maintain(update)
        return {"updates": update + 1}

    def tensors(self) -> dict[str, Tensor]:
        return {**self._optimiser.tensors(), "updates": self._updates}
