"""Fused Adam that a CUDA graph can record, with state that a checkpoint can fill in place."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    """On torch's function rather than its class, which takes seconds to import the compiler."""

    def __init__(self, parameters: Sequence[Tensor], rate: float, epsilon: float) -> None:
        self._parameters, self._rate, self._epsilon = list(parameters), rate, epsilon
        self._state = {
            "mean": [torch.zeros_like(each) for each in parameters],
            "square": [torch.zeros_like(each) for each in parameters],
            "count": [each.new_zeros(()) for each in parameters],
        }

    @torch.no_grad()
    def step(self) -> None:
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
            lr=self._rate,
            weight_decay=0,
            eps=self._epsilon,
            maximize=False,
        )

    def tensors(self) -> dict[str, Tensor]:
        """All its state, by name."""
        return {
            f"{name}.{place}": tensor
            for name, tensors in self._state.items()
            for place, tensor in enumerate(tensors)
        }
