"""Adam, with Shampoo for the weight matrices that are handed to it."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.optim.adam import adam

from arena_torch.arrays import prefixed

MOMENTUM = 0.9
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
        values, vectors = torch.linalg.eigh(scaled + jitter)
        torch.mm(
            vectors * (values.clamp(min=0) / values[-1] + 1e-4).rsqrt(), vectors.T, out=self.root
        )


class Shampoo:
    """Whitens one matrix's momentum from both sides (Gupta et al. 2018).

    A game's frames differ in few pixels, so a few directions swamp the gradient. Whitening lets
    the rest learn as fast. Each step is then scaled to the size of a typical Adam step.
    """

    def __init__(self, weight: Tensor) -> None:
        self.weight = weight
        self.momentum = torch.zeros_like(_matrix(weight))
        self.sides = {
            side: Whitener(size, weight.device)
            for side, size in zip(("left", "right"), self.momentum.shape, strict=True)
            if size <= MAX_SIDE
        }

    def step(self, rate: Tensor) -> None:
        direction = self.momentum.lerp_(self._gradient(), 1 - MOMENTUM)
        if left := self.sides.get("left"):
            direction = left.root @ direction
        if right := self.sides.get("right"):
            direction = direction @ right.root
        size = torch.linalg.vector_norm(direction) / math.sqrt(direction.numel())
        _matrix(self.weight).addcmul_(direction, rate / (size + 1e-12), value=-0.4)

    def observe(self) -> None:
        for side, whitener in self.sides.items():
            whitener.observe(self._gradient() if side == "left" else self._gradient().T)

    def tensors(self) -> dict[str, Tensor]:
        tensors = {"momentum": self.momentum}
        for side, whitener in self.sides.items():
            tensors |= prefixed(side, vars(whitener))
        return tensors

    def _gradient(self) -> Tensor:
        assert self.weight.grad is not None
        return _matrix(self.weight.grad)


class Optimiser:
    """Call `prepare`, `step` and `maintain` in turn. Only `step` can be part of a CUDA graph."""

    def __init__(
        self, parameters: Sequence[Tensor], whitened: Sequence[Tensor], rate: float, epsilon: float
    ) -> None:
        self._shampoo = [Shampoo(weight) for weight in whitened]
        self._plain = [each for each in parameters if all(each is not w for w in whitened)]
        self._means = [torch.zeros_like(each) for each in self._plain]
        self._squares = [torch.zeros_like(each) for each in self._plain]
        self._counts = [each.new_zeros(()) for each in self._plain]
        self._full_rate, self._epsilon = rate, epsilon
        self._rate = parameters[0].new_zeros(())

    def prepare(self, updates: int) -> None:
        """Set the learning rate of the step that follows `updates` earlier ones."""
        self._rate.fill_(self._full_rate * min(1, (updates + 1) / WARM_UP_UPDATES))

    @torch.no_grad()
    def step(self) -> None:
        # The function rather than the class, which takes seconds to import torch's compiler.
        adam(
            self._plain,
            [each.grad for each in self._plain],  # type: ignore[misc]
            self._means,
            self._squares,
            [],
            self._counts,
            fused=True,
            capturable=self._rate.is_cuda,
            amsgrad=False,
            beta1=MOMENTUM,
            beta2=0.999,
            lr=self._rate,
            weight_decay=0,
            eps=self._epsilon,
            maximize=False,
        )
        for matrix in self._shampoo:
            matrix.step(self._rate)

    @torch.no_grad()
    def maintain(self, updates: int) -> None:
        roots_every = EARLY_ROOTS_EVERY if updates < EARLY_UPDATES else ROOTS_EVERY
        for matrix in self._shampoo:
            if updates % OBSERVE_EVERY == 0:
                matrix.observe()
            if updates % roots_every == 0:
                for whitener in matrix.sides.values():
                    whitener.renew()

    def tensors(self) -> dict[str, Tensor]:
        """All its state, by name."""
        tensors: dict[str, Tensor] = {}
        for place, state in enumerate(zip(self._means, self._squares, self._counts, strict=True)):
            names = ("mean", "square", "count")
            tensors |= prefixed(f"adam.{place}", dict(zip(names, state, strict=True)))
        for place, matrix in enumerate(self._shampoo):
            tensors |= prefixed(f"shampoo.{place}", matrix.tensors())
        return tensors


def _matrix(weight: Tensor) -> Tensor:
    """A view with one row for each output. Convolutions must be stored channels last."""
    return (weight.permute(0, 2, 3, 1) if weight.ndim == 4 else weight).view(len(weight), -1)
