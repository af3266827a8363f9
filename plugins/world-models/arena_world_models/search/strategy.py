"""Separable CMA-ES (Ros and Hansen 2008), with a state that a checkpoint can hold."""

import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Array

STALL_GENERATIONS = 40
TIED_GENERATIONS = 5


class Strategy:
    """`cma` saves its objects only by pickle, so one is made from `state` for each generation.

    The covariance is diagonal, as a full one is too slow to learn for thousands of weights. Its
    rules for stopping are never asked.
    """

    def __init__(self, size: int, sigma: float) -> None:
        starts = {"mean": 0, "scaling": 1, "covariance_path": 0, "sigma_path": 0}
        self.state = {
            name: torch.full((size,), each, dtype=torch.float64) for name, each in starts.items()
        }
        self.state["sigma"] = torch.tensor(sigma, dtype=torch.float64)

    @property
    def mean(self) -> Tensor:
        return self.state["mean"]

    @property
    def sigma(self) -> float:
        return float(self.state["sigma"] * self.state["scaling"].square().mean().sqrt())

    def ask(self, population: int, random: np.random.Generator) -> Tensor:
        mean, scaling, covariance_path, sigma_path, sigma = (
            each.numpy().copy() for each in self.state.values()
        )
        self._search = search = new_search(mean, float(sigma), scaling, population, random)
        search.adapt_sigma.initialize(search)
        search.pc, search.adapt_sigma.ps = covariance_path, sigma_path
        self._points = search.ask()
        return torch.from_numpy(np.array(self._points))

    def tell(self, fitness: Array) -> None:
        search = self._search
        search.tell(self._points, (-fitness).tolist())
        paths = search.pc, search.adapt_sigma.ps
        values = search.mean, search.sigma_vec.scaling, *paths, search.sigma
        for tensor, value in zip(self.state.values(), values, strict=True):
            tensor.copy_(torch.from_numpy(np.array(value)))


def new_search(
    mean: Array, sigma: float, scaling: Array, population: int, random: np.random.Generator
) -> Any:
    with warnings.catch_warnings(action="ignore"):  # About plotting.
        import cma  # It takes a second, and evaluation has no use for it.

    options = {
        "popsize": population,
        "CMA_diagonal": True,
        "CMA_stds": scaling,
        "CMA_mirrors": 0,
        # Its default for many weights trusts two noisy samples.
        "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,  # Or it would seed numpy's global generator from the clock.
        "verbose": -9,
    }
    search = cma.CMAEvolutionStrategy(mean, sigma, options)
    # This guard holds a path back while sigma grows. It counts generations, which start at 0 here.
    search.adapt_sigma.hsig = lambda _: True
    return search


def stall(history: Array, may_level_off: bool = False) -> str | None:
    """Why a search is getting nowhere, from each generation's mean fitness and range, if it is."""
    means, ranges = history.T
    if len(history) >= TIED_GENERATIONS and not ranges[-TIED_GENERATIONS:].any():
        return (
            f"every candidate has tied for {TIED_GENERATIONS} generations, so nothing tells them "
            "apart. See `arena check` for the reward, or raise agent.game_steps or agent.patience."
        )
    if len(history) >= 2 * STALL_GENERATIONS and not may_level_off:
        earlier, later = means[-2 * STALL_GENERATIONS :].reshape(2, -1).mean(1)
        if later <= earlier:
            return (
                f"its last {STALL_GENERATIONS} generations averaged {later:.4g}, and those before "
                f"them {earlier:.4g}. More tries for each candidate, or another round, may help."
            )
    return None
