"""Optimisers that a CUDA graph can record, with state that a checkpoint can fill in place.

They are built on torch's functions rather than its classes, which take seconds to import the
compiler.
"""

import re
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.adam import adam
from torch.optim.rmsprop import rmsprop

from arena_torch.arrays import prefixed
from arena_torch.shampoo import Shampoo


class _Elementwise:
    def __init__(self, parameters: Sequence[Tensor], rate: float, epsilon: float) -> None:
        self._parameters, self._rate, self._epsilon = list(parameters), rate, epsilon
        self._state = {
            "square": [torch.zeros_like(each) for each in parameters],
            "count": [each.new_zeros(()) for each in parameters],
        }

    def tensors(self) -> dict[str, Tensor]:
        """All its state, by name."""
        return {
            f"{name}.{place}": tensor
            for name, tensors in self._state.items()
            for place, tensor in enumerate(tensors)
        }


class Adam(_Elementwise):
    def __init__(self, parameters: Sequence[Tensor], rate: float, epsilon: float) -> None:
        super().__init__(parameters, rate, epsilon)
        self._state["mean"] = [torch.zeros_like(each) for each in parameters]

    @torch.no_grad()
    def step(self, pace: Tensor | float = 1) -> None:
        adam(
            self._parameters,
            [each.grad for each in self._parameters],  # type: ignore[misc]
            exp_avgs=self._state["mean"],
            exp_avg_sqs=self._state["square"],
            max_exp_avg_sqs=[],
            state_steps=self._state["count"],
            fused=True,
            capturable=self._parameters[0].is_cuda,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self._rate * pace,
            weight_decay=0,
            eps=self._epsilon,
            maximize=False,
        )


class RMSProp(_Elementwise):
    @torch.no_grad()
    def step(self) -> None:
        rmsprop(
            self._parameters,
            [each.grad for each in self._parameters],  # type: ignore[misc]
            square_avgs=self._state["square"],
            grad_avgs=[],
            momentum_buffer_list=[],
            state_steps=self._state["count"],
            foreach=True,
            capturable=self._parameters[0].is_cuda,
            lr=self._rate,
            alpha=0.99,
            eps=self._epsilon,
            weight_decay=0,
            momentum=0,
            centered=False,
        )


class ShampooThenAdam:
    """Adam, but with Shampoo for the encoders' matrices during the first updates.

    Whitening finds the moving things early. Kept on without weight decay, it memorises games.
    """

    def __init__(
        self,
        network: nn.Module,
        rate: float,
        epsilon: float,
        early: float,
        everywhere: bool = False,
    ) -> None:
        """With `everywhere`, all the network's matrices are whitened."""
        matrices: list[Tensor] = []
        others: list[Tensor] = []
        for name, each in network.named_parameters():
            whitened = each.ndim > 1 and (everywhere or re.search(r"encoder\..*weight$", name))
            if each.requires_grad:
                (matrices if whitened else others).append(each)
        self._others = Adam(others, rate, epsilon)
        self._early, self._late = Shampoo(matrices, rate), Adam(matrices, rate, epsilon)
        self.early_updates = early

    def step(self, early: bool, pace: Tensor | float = 1) -> None:
        """This can be part of a CUDA graph. `maintain` can't, and must follow each step.

        `pace` multiplies the learning rate.
        """
        self._others.step(pace)
        (self._early if early else self._late).step(pace)

    def maintain(self, update: int) -> None:
        if update < self.early_updates:
            self._early.maintain(update)

    def tensors(self) -> dict[str, Tensor]:
        return {
            **prefixed("others", self._others.tensors()),
            **prefixed("early", self._early.tensors()),
            **prefixed("late", self._late.tensors()),
        }
