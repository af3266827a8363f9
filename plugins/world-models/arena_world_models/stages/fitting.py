"""What learning to see and learning to predict have in common."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from arena_torch import devices
from arena_torch.arrays import prefixed
from arena_torch.descent import Descent
from arena_world_models.stages.stage import Stage, Turn

AVERAGED_UPDATES = 50
JUDGE_EVERY = 250
SMALL_MODEL = 100_000
"""Weights. More threads only slow such a one down."""


class Fitting[Part: nn.Module](Stage):
    """Gradients move `learner`, and the model's `part` is its running average.

    That steadies it as a falling learning rate would, without needing to know when time is up.
    """

    def __init__(self, turn: Turn, part: Part) -> None:
        super().__init__(turn)
        self.part, self.learner = part, copy.deepcopy(part)
        for module in self.learner.modules():
            if isinstance(module, nn.LSTM):
                module.flatten_parameters()  # Copying scatters what cuDNN wants in one block.
        size = sum(each.numel() for each in self.shop.model.parameters())
        self.threads = self.context.cores if size > SMALL_MODEL else 1
        rate = self.settings.learning_rate
        self._descent = Descent(self.learner, rate, 1, whitened_updates=math.inf, everywhere=True)

    @abstractmethod
    def losses(self) -> Iterator[Tensor]:
        """The learner's loss on one batch after another, for ever."""

    @abstractmethod
    def judge(self) -> dict[str, float]:
        """The part's figures on held-out data."""

    def fit(self) -> Iterator[None]:
        with devices.using(self.threads):
            for loss in self.losses():
                self._descent.step(loss, self.learner)
                self.counters["done"] += 1
                self._average()
                self.shop.figures[f"{self.name}_loss"] = loss.item()
                finished = self.progress >= 1
                if finished or self.done % JUDGE_EVERY == 1:
                    with torch.no_grad():
                        self.shop.figures |= self.judge()
                if finished:
                    return
                yield

    def set_buffer(self, name: str, value: Tensor) -> None:
        for module in (self.part, self.learner):
            module.get_buffer(name).copy_(value)

    def tensors(self) -> dict[str, Tensor]:
        return {**prefixed("learner", self.learner.state_dict()), **self._descent.tensors()}

    @torch.no_grad()
    def _average(self) -> None:
        share = max(1 / AVERAGED_UPDATES, min(1, 5 / self.done))
        for mean, latest in zip(self.part.parameters(), self.learner.parameters(), strict=True):
            mean.lerp_(latest, share)
